"""A path means that file, whatever else has its name."""

import pickle
import random
import sys

import pytest

from eights.agents.user_code import named_object
from eights.arena import evaluate, tournament

BOT = """
{before}
class Bot:
    def act(self, view):
        return view["legal"][PLACE]
"""


class Plays:
    def __init__(self, place):
        self.act = lambda view: view["legal"][place]


@pytest.fixture
def write(users_folder):
    before = set(sys.modules)

    def write(path, text):
        (users_folder / path).parent.mkdir(parents=True, exist_ok=True)
        (users_folder / path).write_text(text)

    yield write
    for name in {"helper", "parts", "parts.place"} - before:
        sys.modules.pop(name, None)


def outcome(agent, vs):
    result = evaluate(agent, vs, 20, match=False, seed=1)
    return result.wins, result.hands, result.mean_points


@pytest.mark.parametrize(
    ("before", "neighbour"),
    [
        ("PLACE = {place}", "unused.py"),
        ("from helper import PLACE", "helper.py"),
        ("from parts.place import PLACE", "parts/place.py"),
    ],
)
def test_two_files_of_one_name_play_as_themselves(write, before, neighbour):
    for folder, place in (("a", 0), ("b", -1)):
        write(f"{folder}/bot.py", BOT.format(before=before.format(place=place)))
        write(f"{folder}/{neighbour}", f"PLACE = {place}")
    assert outcome("a/bot.py:Bot", "b/bot.py:Bot") == outcome(Plays(0), Plays(-1))
    assert outcome(Plays(0), Plays(-1)) != outcome(Plays(0), Plays(0))


def test_a_file_that_is_not_there_is_not_rated(write):
    write("a/bot.py", BOT.format(before="PLACE = 0"))
    with pytest.raises(ValueError, match=r"there is no file c/bot\.py"):
        tournament(["a/bot.py:Bot", "c/bot.py:Bot"], 2)


def test_a_file_may_have_a_librarys_name_and_still_use_the_library(write):
    write("mine/random.py", "import random\nLIBRARY = random")
    assert named_object("mine/random.py:LIBRARY") is random


def test_a_file_is_read_as_it_now_is(write):
    for place in (1, 2):
        write("bot.py", f"PLACE = {place}")
        assert named_object("bot.py:PLACE") == place


def test_what_a_file_makes_can_be_pickled_and_can_import_a_neighbour_later(write):
    write("a/helper.py", "PLACE = 4")
    write(
        "a/bot.v2.py", "class Bot:\n    def place(self):\n        import helper\n        return helper.PLACE"
    )
    assert pickle.loads(pickle.dumps(named_object("a/bot.v2.py:Bot")())).place() == 4


def test_an_error_in_a_file_is_given_with_its_line(write):
    write("bot.py", "import json\njson.loads('')")
    with pytest.raises(ValueError, match=r"cannot load bot.py:Bot: JSONDecodeError.*\(bot.py, line 2\)"):
        named_object("bot.py:Bot")
