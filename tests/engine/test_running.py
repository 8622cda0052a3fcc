"""The engine where programs put it: in forked workers, in threads, in a zip, and with a bad cache."""

import copy
import os
import pickle
import subprocess
import sys
import zipfile
from pathlib import Path

import numpy as np
import pytest

from eights.engine import Batch
from eights.engine.compiling.threads import in_parallel

ROOT = Path(__file__).parents[2]

PLAY = """
from eights.agents import load
from eights.engine import Batch

def play(seed):
    batch, agent = Batch(size=4096, seed=seed), load("random", seed)
    return sum(int(batch.step(agent.act_batch(batch))[1].sum()) + batch.turn.sum() for _ in range(30))

alone = [play(seed) for seed in range(2)]
"""
TINY_KERNEL = """
from eights.engine.compiling.jit import kernel

@kernel
def doubled(number):
    return 2 * number

print(doubled(21), "cached" if doubled.stats.cache_hits else "compiled")
"""


def python(*arguments, **environment):
    """The timeout only ends a hang."""
    environment = os.environ | {name: str(value) for name, value in environment.items()}
    run = subprocess.run(
        [sys.executable, *arguments], env=environment, capture_output=True, text=True, timeout=600
    )
    assert run.returncode == 0, run.stderr
    return run.stdout.strip()


def test_workers_forked_after_a_step_play_the_same():
    program = """
import multiprocessing
from concurrent.futures import ProcessPoolExecutor

with ProcessPoolExecutor(2, multiprocessing.get_context("fork")) as pool:
    print(list(pool.map(play, range(2))) == alone)
"""
    assert python("-c", PLAY + program, NUMBA_NUM_THREADS=2) == "True"


def test_two_threads_step_their_batches_at_once_where_there_is_no_openmp():
    program = """
from concurrent.futures import ThreadPoolExecutor

print(list(ThreadPoolExecutor(2).map(play, range(2))) == alone)
"""
    assert python("-c", PLAY + program, NUMBA_NUM_THREADS=2, NUMBA_THREADING_LAYER="workqueue") == "True"


def test_a_thread_plays_on_after_the_main_thread_has_returned():
    program = """
import threading

def later():
    threading.main_thread().join()
    print(play(0) == alone[0])

threading.Thread(target=later).start()
"""
    assert python("-c", PLAY + program, NUMBA_NUM_THREADS=2) == "True"


def test_an_error_on_another_thread_reaches_the_caller():
    with pytest.raises(ZeroDivisionError):
        in_parallel(lambda number: 1 / number, [1, 0, 2])
    assert in_parallel(lambda number: 1 / number, [1, 4, 2]) == [1, 0.25, 0.5]


def test_one_seed_gives_the_same_games_at_any_thread_count():
    assert len({python("-c", PLAY + "print(alone)", NUMBA_NUM_THREADS=threads) for threads in (1, 3)}) == 1


@pytest.fixture
def run_tiny_kernel(tmp_path):
    (tmp_path / "tiny.py").write_text(TINY_KERNEL)

    def run(before=""):
        return python(
            "-B", "-c", f"{before}\nimport tiny", PYTHONPATH=tmp_path, NUMBA_CACHE_DIR=tmp_path / "cache"
        )

    return run


def test_a_damaged_cache_is_compiled_again_and_mended(run_tiny_kernel, tmp_path):
    assert run_tiny_kernel() == "42 compiled"
    for files, kept in (("*.nbc", 0), ("*.nbi", 40)):
        (path,) = tmp_path.rglob(files)
        path.write_bytes(path.read_bytes()[:kept])
        assert [run_tiny_kernel(), run_tiny_kernel()] == ["42 compiled", "42 cached"]


def test_with_no_room_for_the_cache_it_runs_uncached(run_tiny_kernel):
    capped = "import resource; resource.setrlimit(resource.RLIMIT_FSIZE, (2000, 2000))"
    assert [run_tiny_kernel(capped), run_tiny_kernel()] == ["42 compiled", "42 compiled"]


def zipped(tmp_path, folder):
    with zipfile.ZipFile(tmp_path / "app.zip", "w") as archive:
        archive.mkdir("eights")
        for path in (ROOT / folder).rglob("*.*"):
            if "__pycache__" not in path.parts:
                archive.write(path, "eights" / path.relative_to(ROOT))
    return tmp_path / "app.zip"


def test_the_champion_is_read_from_a_zip(tmp_path):
    """Only the models are zipped, since an engine in a new place would be compiled again."""
    program = """
import eights.models
from eights.agents import load
from eights.engine import Game

game = Game(seed=1)
print("app.zip" in eights.models.__file__, load("champion").act(game.view(game.turn)) in game.legal)
"""
    assert python("-c", program, PYTHONPATH=zipped(tmp_path, "models")) == "True True"


def test_a_kernel_is_compiled_from_a_zip(tmp_path):
    program = """
import numpy as np
from eights.engine import tables
from eights.engine.rules.options import Options

first = np.zeros(1, np.int64)
print("app.zip" in tables.__file__, tables.Tables.blank(Options(), 2).earnings(first, first).shape)
"""
    assert (
        python("-c", program, PYTHONPATH=zipped(tmp_path, "engine"), XDG_CACHE_HOME=tmp_path) == "True (1,)"
    )


@pytest.mark.parametrize("clone", [copy.copy, copy.deepcopy, lambda batch: pickle.loads(pickle.dumps(batch))])
def test_a_copy_of_a_batch_is_independent_and_continues_identically(clone):
    def played(batch):
        for _ in range(40):
            batch.step(batch.action_mask.argmax(axis=1))
        return batch.observation.tolist(), batch.view(0)

    batch = Batch(size=4, seed=1)
    twin, before = clone(batch), batch.observation.copy()
    ahead = played(twin)
    assert np.array_equal(batch.observation, before)
    assert played(batch) == ahead
