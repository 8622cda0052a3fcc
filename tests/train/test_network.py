"""The encoder's symmetry, and the softmax over legal moves."""

import json
import re

import numpy as np
import pytest
import torch
from playing import play, position, random_play

from eights.engine import MOVES, Game, observe
from eights.engine.rules.options import ACTION_COUNTS
from eights.train import policy
from eights.train.encoder import Encoded, Encoder
from eights.train.network import Network, Opponent


def with_suits_renamed(data, suits):
    def rename(found):
        return f'"{found[1]}{suits["CDHS".index(found[2])]}"'

    return json.loads(re.sub(r'"([A2-9TJQK]?|suit:)([CDHS])"', rename, json.dumps(data)))


def encode(encoder, view):
    """The position's features, and each legal move's by name."""
    mask = torch.tensor([move in view["legal"] for move in MOVES[: ACTION_COUNTS[view["game"]]]])
    encoded = encoder(torch.from_numpy(observe(view))[None], mask[None])
    names = [MOVES[action] for action in encoded.action]
    return encoded.positions[0].numpy(), dict(zip(names, encoded.moves.numpy(), strict=True))


@pytest.mark.parametrize(("game", "suits"), [("crazy_eights", "DHSC"), ("black_jack", "SHDC")])
def test_renaming_suits_that_the_rules_treat_alike_changes_no_description(game, suits):
    encoder, in_the_same_order = Encoder(game), []
    for seed in range(4):
        for table in random_play(Game(game, players=2 + seed % 2, seed=seed), seed, moves=30):
            view = table.view(table.turn)
            if not view["legal"]:
                continue
            described, moves = encode(encoder, view)
            renamed, renamed_moves = encode(encoder, with_suits_renamed(view, suits))
            for move, features in moves.items():
                assert renamed_moves[with_suits_renamed(move, suits)] == pytest.approx(features, abs=1e-5)
            # Suits are listed longest first, so two of one length may swap places.
            assert np.sort(renamed) == pytest.approx(np.sort(described), abs=1e-5)
            in_the_same_order.append(np.allclose(renamed, described, atol=1e-5))
    assert np.mean(in_the_same_order) > 0.5


def test_black_jacks_colours_are_not_alike():
    view = Game.from_position("black_jack", hands=[["JS", "5S"], ["4D"]], top="9S").view(0)
    black = encode(Encoder("black_jack"), view)[1]["JS"]
    red = encode(Encoder("black_jack"), with_suits_renamed(view, "DCSH"))[1]["JH"]
    assert not np.allclose(black, red)


@pytest.mark.parametrize(("promises", "chance"), [(False, 0.0), (True, 0.5)])
def test_a_new_network_calls_cards_only_if_it_may(promises, chance):
    game = play(position("black_jack", "9H 4C 6S | 3S", "5H", calls="manual"), "9H")
    observation, mask = torch.tensor(game.observation(0)), torch.tensor(game.action_mask(0)).bool()
    with torch.random.fork_rng(devices=[]), torch.no_grad():
        torch.manual_seed(0)
        logits, _ = Opponent(Network("black_jack", 16, 8, promises))(observation[None], mask[None])
    assert logits.softmax(1)[0, MOVES.index("call:cards")] == pytest.approx(chance, abs=0.1)


def test_moves_are_sampled_by_their_own_decisions_softmax():
    repeats, chances = 20_000, torch.tensor([0.2, 0.8, 1.0, 0.5, 0.125, 0.375])
    decision = torch.arange(3 * repeats).repeat_interleave(torch.tensor([2, 1, 3]).repeat(repeats))
    encoded = Encoded(torch.empty(3 * repeats, 0), None, decision, None)
    logits = chances.log() + torch.tensor([200, 200, 0, -200, -200, -200])  # Past what exp can hold.

    log_probs = policy.log_softmax(logits.repeat(repeats), encoded)
    assert log_probs[:6].exp() == pytest.approx(chances, abs=1e-4)
    chosen = policy.sample(log_probs, encoded, torch.Generator().manual_seed(0))
    assert decision[chosen].tolist() == list(range(3 * repeats))
    assert torch.bincount(chosen % 6) / repeats == pytest.approx(chances, abs=0.01)
