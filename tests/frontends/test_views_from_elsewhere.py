"""`load(...).act(view)` for views that another engine wrote. Every other way in rests on this."""

import json
from pathlib import Path

import jsonschema_rs
import pytest
from house_tables import house_table
from hypothesis import given
from playing import seeded
from sample_views import (
    AS_TYPED,
    REQUIRED,
    TYPED,
    VIEW,
    WRONG_VIEWS,
    damaged_views,
    foreign_views,
    only_required,
    real_views,
)

from eights.agents import load
from eights.arena import evaluate
from eights.engine import Game
from eights.engine.knowledge.view import View
from eights.frontends.schema import EXAMPLE_VIEW, view_schema

SCHEMA = json.loads((Path(__file__).parents[2] / "frontends" / "view.schema.json").read_bytes())


def test_the_champion_plays_whole_hands_well_from_the_seven_required_keys():
    """Its margin over `greedy` takes too many hands for a test: see benchmarks/frontend_strength.py."""
    champion = load("champion")

    class SevenKeys:
        def act(self, view):
            return champion.act(only_required(view))

    # 2.5 standard errors above a fair share: a random player gets there less than once in a hundred.
    assert evaluate(SevenKeys(), "random", 600, match=False, seed=1).win_rate > 0.551


def test_a_card_is_laid_where_house_rules_also_offer_a_draw():
    champion = load("champion", temperature=100, seed=1)
    openings = [v for v in real_views()[::5] if v["game"] == "crazy_eights" and v["legal"][0] in v["hand"]]
    assert len(openings) > 30
    for view in openings:
        assert champion.act(view | {"legal": ["draw", *view["legal"], "pass"]}) in view["hand"]


@pytest.mark.parametrize("name", ["champion", "greedy", "tips"])
def test_impossible_histories_and_missing_keys_stop_nobody(name):
    agent = load(name, seed=1)
    assert all(agent.act(view) in view["legal"] for view in foreign_views()[::5])


def test_cards_as_typed_get_the_same_advice_in_the_callers_spelling():
    clean, typed = (load("champion").advise(view) for view in (VIEW, AS_TYPED))
    assert typed.move == TYPED[clean.move]
    assert typed.probabilities == {TYPED[move]: chance for move, chance in clean.probabilities.items()}


def test_a_wrong_view_is_refused_by_field():
    for field, view in WRONG_VIEWS:
        with pytest.raises(ValueError, match=r"^bad view: ") as refusal:
            load("champion").act(view)
        assert str(refusal.value).split(": ")[1] == field


@seeded(200)
@given(damaged_views())
def test_a_damaged_view_gets_a_legal_move_or_names_a_field(view):
    try:
        outcome = load("champion").act(json.dumps(view))
    except ValueError as refusal:
        outcome = str(refusal).removeprefix("bad view: ")
        assert outcome.startswith(tuple(View.model_fields))
    else:
        assert outcome in view["legal"]


def test_the_published_schema_is_the_models():
    assert view_schema() == SCHEMA, "python -m eights.frontends.schema > frontends/view.schema.json"


def test_the_published_schema_takes_real_views_and_needs_the_seven_keys():
    validator = jsonschema_rs.validator_for(SCHEMA)
    assert all(map(validator.is_valid, [EXAMPLE_VIEW, AS_TYPED, *real_views(), *foreign_views()]))
    house_games = (Game(**house_table(seed)) for seed in range(20))
    assert all(validator.is_valid(game.view(game.turn)) for game in house_games)
    assert not validator.is_valid(VIEW | {"house_rules": ["mau_mau"]})
    assert SCHEMA["required"] == list(REQUIRED)
    assert not validator.is_valid(VIEW | {"history": [{"seat": 0}]})
