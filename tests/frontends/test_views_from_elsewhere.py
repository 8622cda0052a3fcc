"""`load(...).act(view)` for views that another engine wrote. Every other way in rests on this."""

import json
from pathlib import Path

import jsonschema_rs
import numpy as np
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
    real_views,
)
from views_everywhere import views_everywhere

from eights.agents import load
from eights.engine import Game, observe
from eights.engine.knowledge.view import View
from eights.frontends.schema import EXAMPLE_VIEW, view_schema

SCHEMA = json.loads((Path(__file__).parents[2] / "frontends" / "view.schema.json").read_bytes())
FOLLOW_FROM_A_HISTORY = ("discards", "stock", "debt", "direction")


def test_a_history_and_a_starter_tell_the_champion_as_much_as_the_keys_that_follow_from_them():
    champion, differences = load("champion"), 0
    for view in views_everywhere(4):
        bare = {key: value for key, value in view.items() if key not in FOLLOW_FROM_A_HISTORY}
        assert champion.advise(bare) == champion.advise(view), view
        differences += champion.advise(bare | {"starter": None}) != champion.advise(view)
    assert differences > 400


def test_skips_and_reshuffles_in_a_history_change_nothing():
    logged = [{"seat": 1, "move": "skip"}, {"move": "reshuffle"}, {"seat": None, "move": "Skip", "took": 0}]
    for view in views_everywhere(4)[::10]:
        history = [each for event in view["history"] for each in (event, *logged)]
        assert np.array_equal(observe(view | {"history": history}), observe(view))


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
