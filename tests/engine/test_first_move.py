"""A lone table plays as plain Python at first, and is compiled once that pays."""

import json
import os
import subprocess
import sys
from pathlib import Path

TESTS = Path(__file__).parents[1]

GAMES = """
import hashlib, json, sys
from numba.core import event
from house_tables import any_table, dealt_and_ending
from eights.agents import load
from eights.engine import Game, history_of, observe
from eights.engine.compiling import lone

lone.PLAIN_SECONDS = float(sys.argv[1])
agents = [load(name, 1) for name in ("random", "greedy", "tips", "champion", "champion@medium")]
tables = [{"game": game, "players": 3} for game in ("crazy_eights", "black_jack", "uno")]
seen = []
with event.install_recorder("numba:compiler_lock") as compilations:
    for seed, table in enumerate([*tables, *map(any_table, range(12))]):
        for game in dealt_and_ending(table | {"max_moves": 30}, seed):
            for move in range(40):
                if game.over:
                    break
                view = game.view(game.turn)
                arrays = observe(view), history_of(view), game.observation(0), game.action_mask(game.turn)
                seen += [view, hashlib.sha256(b"".join(map(bytes, arrays))).hexdigest()]
                if move % 9 == 0:
                    seen += [Game.from_view(view, move).view(0), agents[3].advise(view).win_chance]
                    seen.append(observe(view | {"history": None}).tolist())
                game.play(agents[move % len(agents)].act(view))
            seen.append(game.last_hand)
print(json.dumps([bool(compilations.buffer), seen]))
"""

TINY = """
import os, threading
import numpy as np
from numba.core.compiler_lock import global_compiler_lock
from eights.engine.compiling import lone

@lone.lone_kernel
def is_struct(records):
    return not hasattr(records, "shape")

def runs_plainly(rows):
    return is_struct(np.zeros(rows, [("field", np.int8)]))
"""


def python(*arguments, **environment):
    environment = os.environ | {"PYTHONPATH": str(TESTS)} | environment
    run = subprocess.run(
        [sys.executable, *arguments], env=environment, capture_output=True, text=True, timeout=600
    )
    assert run.returncode == 0, run.stderr
    return run


def test_plain_python_and_compiled_code_play_the_same_games():
    runs = (json.loads(python("-c", GAMES, seconds).stdout) for seconds in ("inf", "0"))
    (plain_compiled, plain), (compiled, quick) = runs
    assert (plain_compiled, compiled) == (False, True)
    assert len(plain) > 1000
    assert plain == quick


def with_a_tiny_kernel(tmp_path, program):
    (tmp_path / "tiny.py").write_text(f"{TINY}\n{program}")
    return python(tmp_path / "tiny.py", NUMBA_CACHE_DIR=str(tmp_path))


def test_large_work_is_compiled_at_once_and_one_row_is_not(tmp_path):
    run = with_a_tiny_kernel(tmp_path, "print(runs_plainly(1), runs_plainly(2), runs_plainly(1))")
    assert run.stdout.split() == ["True", "False", "False"]


def test_work_that_goes_on_is_compiled_in_silence_and_never_waits_for_it(tmp_path):
    program = """
lone.PLAIN_SECONDS = 0.001
with global_compiler_lock:  # So a call that waited for the compiler would never return.
    while threading.active_count() == 1:
        runs_plainly(1)
    print(runs_plainly(1), flush=True)
if os.fork() == 0:
    os._exit(runs_plainly(1))
print(os.wait()[1], runs_plainly(1))
"""
    run = with_a_tiny_kernel(tmp_path, program)
    assert (run.stdout.split(), run.stderr) == (["True", "0", "False"], "")
