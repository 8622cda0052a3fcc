"""Leaving out the inputs that are all zeros changes nothing."""

import numpy as np
import pytest
import torch
from training import TINY, ppo_for

from eights.train.networks.narrow import Narrow
from eights.train.settings import Settings

MATRIX = np.array([[0, -1, 0, 0, 2], [0, 0, 0, 1e-30, -2], [0, 0, 0, 0, 0]], np.float32)


def test_only_columns_of_zeros_are_left_out():
    narrow = Narrow.of(MATRIX)
    assert narrow.columns.tolist() == [1, 3, 4]
    assert torch.cat([narrow]).tolist() == MATRIX.tolist()
    assert torch.cat([narrow[torch.tensor([1, 0])]]).tolist() == MATRIX[[1, 0]].tolist()


def test_parts_with_different_columns_join_as_the_whole():
    parts = [Narrow.of(MATRIX[rows]) for rows in ([0], [], [1, 2])]
    assert torch.cat(parts).tolist() == MATRIX.tolist()
    with pytest.raises(TypeError):
        torch.cat(parts, dim=1)


@pytest.mark.parametrize("rows", [slice(None), torch.arange(0)], ids=["all", "none"])
def test_the_network_gives_the_same_answers_and_gradients(rows):
    ppo = ppo_for(Settings(**TINY | {"game": "crazy_eights"}, rules="mau_mau"))
    narrow = ppo.network.observe(ppo.envs[0].batch, rows)
    positions = narrow.features["positions"]
    assert len(positions.columns) < 0.75 * positions.width

    def answers(inputs):
        logits, value_logit, *_ = ppo.network.forward(inputs)
        return logits, value_logit, torch.autograd.grad(logits.sum() + value_logit.sum(), ppo.weights)

    torch.testing.assert_close(answers(narrow), answers(narrow.joined([narrow])))
