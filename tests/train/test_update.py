"""The update: epochs, minibatches, clipping of the gradient, and the diagnostics."""

import pytest
import torch
from torch.nn.functional import binary_cross_entropy_with_logits
from training import ROLLOUT, TINY, ppo_for

from eights.train.ppo.algorithm import Rollout, explained_variance
from eights.train.settings import Settings


@pytest.mark.parametrize(
    ("minibatch_size", "sizes"), [(None, [32] * 8), (100, [86, 85, 85]), (999, [ROLLOUT])]
)
def test_each_epoch_has_every_decision_once_with_its_own_moves(minibatch_size, sizes):
    ppo = ppo_for(Settings(**TINY, epochs=2, minibatch_size=minibatch_size))
    rollout = ppo.collect_rollout()
    minibatches = [part for (part,) in ppo.minibatches(rollout)]
    assert [each.inputs.size for each in minibatches] == 2 * sizes
    collected = torch.cat([part.old_log_prob for (part,) in rollout.samples_by_step])
    seen = torch.cat([each.old_log_prob for each in minibatches]).reshape(2, -1)
    assert seen.sort().values.equal(collected.sort().values.expand(2, -1))
    assert not seen[0].equal(seen[1])
    played = torch.cat([part.action for (part,) in rollout.samples_by_step])
    assert torch.cat([each.action for each in minibatches]).bincount().equal(2 * played.bincount())
    for each in minibatches:
        policy, _ = ppo.network.evaluate(each.inputs)
        torch.testing.assert_close(policy.log_prob(each.move_index), each.old_log_prob)


@pytest.mark.parametrize("network_name", [None, "mlp"])
def test_a_minibatch_may_be_empty_as_when_rivals_are_to_move_at_every_table(network_name):
    ppo = ppo_for(Settings(**TINY, network_name=network_name))
    (samples,) = ppo.collect_rollout().samples_by_step[0]
    nothing = samples.take(torch.arange(0))
    assert len(ppo.network.evaluate(nothing.inputs)[0].sample(torch.empty(0))) == 0
    norm, (logged,) = ppo.gradient_step([nothing], 0.01)
    assert not any([norm, *logged.values()])


@pytest.mark.parametrize("limit", [1e-3, 1e3])
def test_a_gradient_is_cut_to_max_grad_norm(limit):
    ppo = ppo_for(Settings(**TINY, max_grad_norm=limit))
    norm = ppo.gradient_step(ppo.collect_rollout().samples_by_step[0], 0.01)[0].item()
    assert 1e-3 < norm < 1e3
    assert ppo.gradient.norm().item() == pytest.approx(min(norm, limit), rel=1e-4)


def test_the_losses_and_diagnostics_are_means_over_the_valid_decisions():
    ppo = ppo_for(Settings(**TINY))
    rollout = ppo.collect_rollout()
    assert rollout.valid_decisions == sum(part.valid.sum() for (part,) in rollout.samples_by_step)
    (samples,) = rollout.samples_by_step[0]
    ratios, valid = torch.tensor([1, 1.1, 2, 9]).repeat(8), torch.tensor([1.0, 1, 1, 0]).repeat(8)
    moved = samples._replace(old_log_prob=samples.old_log_prob - ratios.log(), valid=valid)
    value_logit = ppo.network.evaluate(samples.inputs)[1].value_logit
    value_loss = binary_cross_entropy_with_logits(value_logit[valid > 0], samples.returns[valid > 0])
    metrics = ppo.update(Rollout([[moved]], rollout.played, 24, 0), 0)
    assert metrics["value_loss"] == pytest.approx(value_loss.item())
    assert metrics["clip_fraction"] == pytest.approx(1 / 3)
    assert metrics["approx_kl"] == pytest.approx((0.1 - 0.09531 + 1 - 0.69315) / 3, abs=1e-4)


@pytest.mark.parametrize(
    ("values", "share"), [([0, 1], 1), ([0.5, 0.5], 0), ([0.25, 0.75], 0.75), ([1, 0], -3)]
)
def test_explained_variance(values, share):
    returns, valid = torch.tensor([0.0, 1.0, 0.3]), torch.tensor([1.0, 1.0, 0.0])
    assert explained_variance(torch.tensor([*values, 0.9]), returns, valid) == pytest.approx(share)
