"""A user's `critic` and `extra_loss`, and that nothing hidden reaches the policy or its file."""

import numpy as np
import onnx
import pytest
import torch
from torch import nn
from training import ROLLOUT, TINY, checkpoint_in, contents, ppo_for

from eights.agents import load
from eights.engine import FEATURES, Batch
from eights.engine.batch import tables_of
from eights.train import train
from eights.train.networks.hands import hands_of
from eights.train.ppo.algorithm import Samples
from eights.train.settings import Settings


class Plain(nn.Module):
    def __init__(self, observation_size, action_count):
        super().__init__()
        self.logits, self.value = nn.Linear(observation_size, action_count), nn.Linear(observation_size, 1)

    def forward(self, observation):
        return self.logits(observation), self.value(observation).sigmoid()


class Seeing(Plain):
    def __init__(self, observation_size, action_count):
        super().__init__(observation_size, action_count)
        self.peeks, self.guesses, self.batches = nn.LazyLinear(1), nn.Linear(observation_size, 54), []

    def forward(self, observation):
        return *super().forward(observation), self.guesses(observation)

    def critic(self, observation, hands):
        return self.peeks(hands.flatten(1)).sigmoid()

    def extra_loss(self, batch):
        self.batches.append(batch)
        return {"rival": nn.functional.binary_cross_entropy_with_logits(batch.extras[0], batch.hands[:, 1])}


def with_members(base=Plain, **members):
    return type("Net", (base,), members)


def learner(make, **changes):
    return ppo_for(Settings(**TINY | changes, network_name="Net"), make)


@pytest.mark.parametrize(("game", "players"), [("black_jack", 3), ("uno", 2), ("uno", 9)])
def test_hands_are_by_seat_and_by_card_as_the_observation_has_them(game, players):
    batch, agent = Batch(game, 100, players, seed=1), load("greedy", seed=1)
    for _ in range(12):
        batch.step(agent.act_batch(batch))
    hands = hands_of(batch).numpy()
    assert hands.shape == (100, 6, 54)
    np.testing.assert_array_equal(hands[:, 0], batch.observation[:, FEATURES["hand"]])
    np.testing.assert_allclose(hands.sum(2), 10 * batch.observation[:, FEATURES["hand_sizes"]], atol=1e-4)
    if players == 2:
        theirs = tables_of(batch).hands[np.arange(100), 1 - batch.turn]
        assert ((hands[:, 1, :52] > 0) == (theirs[:, None] >> np.arange(52) & 1)).all()
        assert hands[:, 1].max() > 1


def test_other_hidden_cards_change_the_critic_and_nothing_that_the_policy_gives():
    network, batch = learner(Seeing).network, Batch("black_jack", 64, seed=1)
    before = network.forward(network.observe(batch))
    tables_of(batch).guess(np.arange(64, dtype=np.uint64))
    after = network.forward(network.observe(batch))
    assert after.logits.equal(before.logits)
    assert after.value_logit.equal(before.value_logit)
    assert (after.privileged_value_logit != before.privileged_value_logit).all()


def test_the_advantages_come_from_the_critic_and_both_values_learn():
    ppo = learner(
        with_members(critic=lambda self, observation, hands: hands.new_full([len(hands)], 0.25)), gae_lambda=0
    )
    samples = Samples.joined([part for (part,) in ppo.collect_rollout().samples_by_step])
    assert set(samples.returns.round(decimals=4).tolist()) <= {0, 0.25, 1}

    ppo = learner(Seeing, against="self,greedy", minibatch_size=50)
    before = {name: weight.clone() for name, weight in ppo.network.module.named_parameters()}
    assert {"critic_loss", "rival"} <= ppo.update(ppo.collect_rollout(), 0).keys()
    assert not any(weight.equal(before[name]) for name, weight in ppo.network.module.named_parameters())


def test_extra_loss_is_given_each_whole_minibatch_once_on_two_threads(monkeypatch):
    monkeypatch.setattr("eights.engine.compiling.threads.thread_count", lambda: 2)
    ppo = learner(Seeing, tables=1024)
    batches = ppo.network.module.batches = []
    ppo.update(ppo.collect_rollout(), 0)
    assert [len(batch.action) for batch in batches] == [1024] * 8
    first = batches[0]
    log_prob = first.logits.log_softmax(1).gather(1, first.action[:, None])[:, 0]
    torch.testing.assert_close(log_prob, first.old_log_prob)
    assert (first.history.shape, first.history.dtype, first.value.shape) == (
        (1024, 64, 3),
        torch.int64,
        (1024,),
    )
    assert all(each.requires_grad for each in (first.logits, first.value, *first.extras))


def test_an_extra_loss_weighs_as_it_is_given():
    def gradient_of(make):
        ppo = learner(make, max_grad_norm=1e6)
        _, (metrics,) = ppo.gradient_step(ppo.collect_rollout().samples_by_step[0], 0)
        return ppo.network.module.value.bias.grad.item(), metrics

    (plain, _), (pulled, metrics) = map(
        gradient_of, (Plain, with_members(extra_loss=lambda self, _: 3 * self.value.bias))
    )
    assert pulled - plain == pytest.approx(3, abs=1e-4)
    assert "extra_loss" in metrics


def test_the_file_holds_neither_the_critic_nor_the_extra_head_and_the_run_resumes(tmp_path):
    forgetful = with_members(Seeing, extra_loss=lambda _, batch: batch.extras[0].square().mean())
    train(tmp_path, network=forgetful, **TINY | {"game": "black_jack,uno"}, decisions=1)
    graph = onnx.load(train(tmp_path, network=forgetful, resume=True, decisions=2 * ROLLOUT)).graph
    assert [each.name for each in (*graph.input, *graph.output)] == [
        "observation",
        "action_mask",
        "logits",
        "value",
    ]
    stored, weights = graph.SerializeToString(), checkpoint_in(tmp_path).weights
    in_file = {name for name, weight in weights.items() if weight.numpy().tobytes() in stored}
    assert in_file == {"logits.weight", "logits.bias", "value.weight", "value.bias"}


def test_a_layer_that_is_called_critic_is_no_hook():
    assert not learner(with_members(critic=nn.Linear(3, 1))).network.has_privileged_critic


@pytest.mark.parametrize(
    ("members", "cause"),
    [
        ({"forward": lambda self, seen: (*Plain.forward(self, seen), seen)}, "has no extra_loss"),
        ({"forward": lambda self, seen, hands=None: None}, "parameter named hands"),
        ({"forward": lambda self, seen, state=None: None}, "parameter named state"),
        ({"critic": lambda self, seen, cards: None}, "must name its parameter hands, not cards"),
        ({"critic": lambda self, seen, hands: hands.sum((1, 2))}, "a chance from 0 to 1"),
        ({"critic": lambda self, seen, hands: hands[:, 6]}, "critic failed: IndexError"),
        ({"extra_loss": lambda self, batch: batch.value}, r"one number.*shape \(16,\)"),
        ({"extra_loss": lambda self, batch: batch.reward}, "extra_loss failed: AttributeError"),
        ({"extra_loss": lambda self, batch: {"entropy": batch.value.mean()}}, "trainer's own metrics"),
    ],
)
def test_a_hook_that_cannot_serve_is_refused_before_any_training(members, cause, tmp_path):
    with pytest.raises(ValueError, match=cause):
        train(tmp_path / "run", network=with_members(**members), **TINY, decisions=1)
    assert not contents(tmp_path)
