"""Advantages, against numbers worked out by hand."""

import pytest
import torch

from eights.train.ppo.algorithm import gae

# Each step is (seat, its value, the outcome by seat if the game ends there).
SEAT_0_WINS = [(0, 0.5, None), (1, 0.4, None), (0, 0.6, None), (0, 0.8, None), (1, 0.3, (1, 0))]
CUT_SHORT = [(1, 0.2, None), (0, 0.9, (0, 1)), (0, 0.5, None), (1, 0.7, None), (0, 0.4, None)]


def advantages_of(*tables, lam, off_policy=()):
    """For each table, its advantages, with None where there is none."""
    turn = torch.tensor([[seat for seat, _, _ in table] for table in tables]).T
    values = torch.tensor([[value for _, value, _ in table] for table in tables]).T
    done = torch.tensor([[end is not None for _, _, end in table] for table in tables]).T
    outcomes = torch.tensor([[end or (9.0, 9.0) for _, _, end in table] for table in tables]).transpose(0, 1)
    random_moves = torch.isin(torch.arange(len(turn)), torch.tensor(off_policy))[:, None].expand_as(done)
    advantages, valid = gae(turn, values, outcomes, done, random_moves, lam)
    assert not advantages[~valid].any()
    return [
        [value if has_one else None for value, has_one in zip(*table, strict=True)]
        for table in zip(advantages.T.tolist(), valid.T.tolist(), strict=True)
    ]


@pytest.mark.parametrize(
    ("lam", "expected"),
    [
        # The seat's own next value, or the outcome, less this value.
        (0.0, [0.6 - 0.5, 0.3 - 0.4, 0.8 - 0.6, 1 - 0.8, 0 - 0.3]),
        # Seat 0, backwards: 0.2, 0.2 + 0.2/2, 0.1 + 0.3/2. Seat 1: -0.3, -0.1 - 0.3/2.
        (0.5, [0.25, -0.25, 0.3, 0.2, -0.3]),
        (1.0, [1 - 0.5, 0 - 0.4, 1 - 0.6, 1 - 0.8, 0 - 0.3]),
    ],
)
def test_an_advantage_runs_along_its_learner_seat_and_gets_an_outcome_from_anothers_move(lam, expected):
    assert advantages_of(SEAT_0_WINS, lam=lam)[0] == pytest.approx(expected, abs=1e-6)


def test_nothing_crosses_from_one_game_or_table_to_another_and_a_seats_last_decision_has_none():
    cut_short, whole = advantages_of(CUT_SHORT, SEAT_0_WINS, lam=0.5)
    assert cut_short == pytest.approx([1 - 0.2, 0 - 0.9, 0.4 - 0.5, None, None], abs=1e-6)
    assert whole == pytest.approx([0.25, -0.25, 0.3, 0.2, -0.3], abs=1e-6)


def test_no_seat_learns_across_a_random_move():
    # Seat 0's first decision still leads to its second, whose value is that of the policy playing on.
    expected = [0.6 - 0.5, None, None, 1 - 0.8, 0 - 0.3]
    assert advantages_of(SEAT_0_WINS, lam=1, off_policy=[2])[0] == pytest.approx(expected, abs=1e-6)
