"""A module with unusual layers trains and exports truly, or is refused with the cause before it trains."""

import functools

import numpy as np
import pytest
import torch
from torch import nn
from training import ROLLOUT, TINY, checkpoint_in, contents

from eights.agents import load
from eights.engine import Batch
from eights.train import export, train
from eights.train.folder.starting import restored_network

WIDTH, EVENTS = 8, 4
old_weight_norm = pytest.mark.filterwarnings("ignore:.*weight_norm. is deprecated")


class Net(nn.Module):
    def __init__(self, observation_size, action_count, layer=nn.Linear):
        super().__init__()
        self.hidden = layer(observation_size, WIDTH)
        self.logits, self.value = nn.Linear(WIDTH, action_count), nn.Linear(WIDTH, 1)

    def forward(self, observation):
        return self.heads(self.hidden(observation))

    def heads(self, hidden):
        return self.logits(hidden), self.value(hidden).sigmoid()


def beginning_with(layer):
    return functools.partial(Net, layer=layer)


class LazyAndNormalised(nn.Sequential):
    def __init__(self, _size, width):
        super().__init__(nn.LazyLinear(width), nn.utils.parametrizations.weight_norm(nn.Linear(width, width)))


class Keeping(nn.Linear):
    def forward(self, observation):
        self.latest = super().forward(observation)
        return self.latest


class KeepingInItsCritic(Net):
    def critic(self, observation, hands):
        self.seen = self.hidden(observation)
        return self.value(self.seen).sigmoid()


class MixingRows(Net):
    """One head mixes the rows, but its first weights hide that."""

    def __init__(self, *sizes, head):
        super().__init__(*sizes)
        self.head = head
        nn.init.zeros_(getattr(self, head).weight)

    def heads(self, hidden):
        plain, mixed = super().heads(hidden), super().heads(hidden - hidden.mean(0))
        return (mixed[0], plain[1]) if self.head == "logits" else (plain[0], mixed[1])


class Attending(Net):
    """A transformer on the last events, under a float mask that favours the nearer ones."""

    def __init__(self, *sizes):
        super().__init__(*sizes)
        self.event = nn.Embedding(66, WIDTH)
        self.attend = nn.TransformerEncoderLayer(WIDTH, 2, WIDTH, batch_first=True)
        places = torch.arange(float(EVENTS))
        self.register_buffer("nearness", -(places - places[:, None]).abs())

    def forward(self, observation, history):
        actions = history[:, -EVENTS:, 1]
        events = self.attended(self.event(actions + 1), actions < 0)
        return self.heads(self.hidden(observation) + events.mean(1))

    def attended(self, events, is_padding):
        but_the_last = is_padding & (torch.arange(EVENTS) < EVENTS - 1)
        return self.attend(events, self.nearness, but_the_last.float().masked_fill(but_the_last, -torch.inf))


class MaskingPadding(Attending):
    def attended(self, events, is_padding):
        return self.attend(events, src_key_padding_mask=is_padding)


class AveragingEvents(Attending):
    def attended(self, events, is_padding):
        return events / (~is_padding).sum(1)[:, None, None]


@pytest.mark.parametrize("make", [beginning_with(LazyAndNormalised), Attending], ids=["lazy", "transformer"])
def test_it_trains_and_its_file_answers_as_it_did_in_training(make, tmp_path):
    agent = load(train(tmp_path, network=make, **TINY, decisions=ROLLOUT))
    checkpoint, batch = checkpoint_in(tmp_path), Batch("black_jack", size=16, seed=1)
    network = restored_network(checkpoint, checkpoint.settings, make)
    for _ in range(3):
        batch.step(agent.act_batch(batch))

    in_the_file = agent.advise_batch(batch)[0][batch.action_mask]
    for mode in (torch.no_grad, torch.enable_grad):  # The rollout, and the update.
        with mode():
            logits = network.forward(network.observe(batch))[0]
        np.testing.assert_allclose(in_the_file, logits.detach(), atol=1e-4)


@old_weight_norm
@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (functools.partial(MixingRows, head="logits"), "logits differ.*each row by itself"),
        (functools.partial(MixingRows, head="value"), "chances of winning differ.*each row by itself"),
        (beginning_with(Keeping), r"keeps a tensor in hidden\.latest"),
        (KeepingInItsCritic, "keeps a tensor in seen"),
        (beginning_with(lambda *sizes: nn.utils.weight_norm(nn.Linear(*sizes))), "parametrizations"),
        (MaskingPadding, "the history is empty"),
        (AveragingEvents, "the history is empty"),
    ],
    ids=["logits", "values", "kept", "kept_by_critic", "old_weight_norm", "masked_padding", "mean_of_none"],
)
def test_it_is_refused_with_the_cause_before_it_trains(make, cause, tmp_path):
    with pytest.raises(ValueError, match=cause):
        train(tmp_path / "run", network=make, **TINY, decisions=ROLLOUT)
    assert not contents(tmp_path)


def test_the_last_export_is_checked_against_the_module_as_it_then_is(tmp_path):
    class MixingLater(Net):
        def heads(self, hidden):
            has_begun = (tmp_path / "settings.toml").exists()
            return super().heads(hidden - hidden.mean(0) if has_begun else hidden)

    with pytest.raises(ValueError, match="each row by itself"):
        train(tmp_path, network=MixingLater, **TINY, decisions=ROLLOUT)
    assert checkpoint_in(tmp_path).counters.decisions == ROLLOUT
    assert not (tmp_path / "opponent.onnx").exists()


@old_weight_norm
def test_a_module_that_kept_tensors_in_its_owners_training_is_exported(tmp_path):
    network = Net(330, 64, lambda *sizes: nn.utils.weight_norm(Keeping(*sizes)))
    batch = Batch("black_jack", size=4, seed=1)
    logits, _ = network(torch.from_numpy(batch.observation))
    export(network, tmp_path / "opponent.onnx", game="black_jack")
    in_the_file = load(tmp_path / "opponent.onnx").advise_batch(batch)[0]
    np.testing.assert_allclose(in_the_file[batch.action_mask], logits.detach()[batch.action_mask], atol=1e-4)
