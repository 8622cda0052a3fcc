"""The encoder in both its forms, and the softmax over legal moves."""

import json
import re

import numpy as np
import onnx
import pytest
import torch
from house_tables import any_table
from playing import play, position, random_play
from training import untrained

from eights.agents import load
from eights.agents.networks.champion import Champion
from eights.agents.networks.encoder import Encoded, Shape, encoded
from eights.agents.networks.opponent_file import OpponentFile, session_for
from eights.engine import MOVES, Game
from eights.engine.batch import batch_of, undealt
from eights.engine.knowledge.replay import table_of
from eights.engine.knowledge.view import parse_view
from eights.engine.rules.options import Options
from eights.train.networks.actor_critic import Categorical, Inputs
from eights.train.networks.exporting import frozen_agent, opponent_onnx
from eights.train.settings import Settings

MIXES = [
    {"players": "2-6", "length": "hand,match"},
    {"game": "black_jack", "players": "2-6", "calls": "auto,manual"},
    {"game": "both", "rules": "random,switch", "players": "2,3,6", "calls": "auto,manual", "tables": 400},
]


@pytest.mark.parametrize("mix", MIXES, ids=["crazy_eights", "black_jack", "house"])
def test_the_compiled_encoder_and_the_graph_describe_alike(mix):
    settings = Settings(**mix, seed=1)
    model = onnx.load_from_string(opponent_onnx(untrained(settings), settings, {}))
    onnx.checker.check_model(model, full_check=True)
    assert (model.ir_version, model.opset_import[0].version) == (8, 15)
    file = OpponentFile(model.SerializeToString(), "untrained")
    assert file.compiled_path
    assert_described_alike(file, settings.kinds())


def test_they_describe_alike_under_every_key_with_copies_and_ten_seats():
    kinds = [Options(**any_table(seed)) for seed in range(380)]
    kinds += [Options("uno", 2 + seed % 9, match=seed % 2 == 0) for seed in range(20)]
    assert_described_alike(Champion().file_for(Options("uno")), kinds)


def assert_described_alike(file, kinds):
    model, (_, shape) = onnx.load_from_string(file.content), file.compiled_path
    model.graph.output.extend(onnx.ValueInfoProto(name=name) for name in Encoded._fields)
    session = session_for(model.SerializeToString())

    tables, rows = undealt(kinds, 400, seed=1), np.arange(400)
    tables.array["missing"][::3] = np.random.default_rng(1).integers(128, size=134)
    batch, agent = batch_of(tables), load("random", seed=1)
    for _ in range(12):
        observations = tables.observe(version=shape.version)
        inputs = {"observation": observations, "action_mask": batch.action_mask}
        compiled = encoded(tables.array, rows, shape)
        for ours, theirs in zip(compiled, session.run(Encoded._fields, inputs), strict=True):
            np.testing.assert_allclose(ours, theirs, atol=1e-4, rtol=1e-5)
        whole_graph = file.run(observations, batch.action_mask)
        logits, chances = file.predict(tables, rows)
        np.testing.assert_allclose(logits, whole_graph[0][batch.action_mask], atol=1e-4, rtol=1e-4)
        np.testing.assert_allclose(chances, whole_graph[1], atol=1e-4)
        for _ in range(7):
            batch.step(agent.act_batch(batch))


def with_suits_renamed(data, suits):
    def rename(found):
        return f'"{found[1]}{suits["CDHS".index(found[2])]}"'

    return json.loads(re.sub(r'"([A2-9TJQK]?|suit:)([CDHS])"', rename, json.dumps(data)))


def encode(view):
    """The position's features, and each legal move's by name."""
    table = table_of(parse_view(view))
    described = encoded(table.array, np.arange(1), Shape.of(view["game"], 1))
    return described.positions[0], dict(
        zip([MOVES[action] for action in described.action], described.moves, strict=True)
    )


@pytest.mark.parametrize(("game", "suits"), [("crazy_eights", "DHSC"), ("black_jack", "SHDC")])
def test_renaming_suits_that_the_rules_treat_alike_changes_no_description(game, suits):
    in_the_same_order = []
    for seed in range(4):
        for table in random_play(Game(game, players=2 + seed % 2, seed=seed), seed, moves=30):
            view = table.view(table.turn)
            if not view["legal"]:
                continue
            described, moves = encode(view)
            renamed, renamed_moves = encode(with_suits_renamed(view, suits))
            for move, features in moves.items():
                assert renamed_moves[with_suits_renamed(move, suits)] == pytest.approx(features, abs=1e-5)
            # Suits are listed longest first, so two of one length may swap places.
            assert np.sort(renamed) == pytest.approx(np.sort(described), abs=1e-5)
            in_the_same_order.append(np.allclose(renamed, described, atol=1e-5))
    assert np.mean(in_the_same_order) > 0.5


def test_black_jacks_colours_are_not_alike():
    view = Game.from_position("black_jack", hands=[["JS", "5S"], ["4D"]], top="9S").view(0)
    black = encode(view)[1]["JS"]
    red = encode(with_suits_renamed(view, "DCSH"))[1]["JH"]
    assert not np.allclose(black, red)


@pytest.mark.parametrize(("promises", "chance"), [(False, 0.0), (True, 0.5)])
def test_a_new_network_calls_cards_only_if_it_may(promises, chance):
    game = play(position("black_jack", "9H 4C 6S | 3S", "5H", calls="manual"), "9H")
    settings = Settings(game="black_jack", promises=promises, seed=0)
    advice = frozen_agent(untrained(settings), settings).advise(game.view(0))
    assert advice.probabilities["call:cards"] == pytest.approx(chance, abs=0.1)


def test_moves_are_sampled_by_their_own_decisions_softmax():
    repeats, chances = 20_000, torch.tensor([0.2, 0.8, 1.0, 0.5, 0.125, 0.375])
    decision = torch.arange(3 * repeats).repeat_interleave(torch.tensor([2, 1, 3]).repeat(repeats))
    inputs = Inputs({"none": torch.empty(3 * repeats, 0)}, {}, decision, torch.arange(len(decision)))
    logits = chances.log() + torch.tensor([200, 200, 0, -200, -200, -200])  # Past what exp can hold.

    policy = Categorical(logits.repeat(repeats), inputs)
    assert policy.log_probs[:6].exp() == pytest.approx(chances, abs=1e-4)
    chosen = policy.sample(torch.rand(3 * repeats, generator=torch.Generator().manual_seed(0)))
    assert decision[chosen].tolist() == list(range(3 * repeats))
    assert policy.log_prob(chosen).equal(policy.log_probs[chosen])
    assert policy.log_prob(chosen).exp() == pytest.approx(chances[chosen % 6], abs=1e-4)
    assert torch.bincount(chosen % 6) / repeats == pytest.approx(chances, abs=0.01)
