import json
import os
import subprocess
import sys
from pathlib import Path

import pytest


def python(*arguments, **environment):
    return subprocess.run(
        [sys.executable, *arguments], env=os.environ | environment, capture_output=True, text=True
    )


@pytest.mark.parametrize(
    "options",
    [
        {"game": "crazy_eights", "players": 3, "match": False, "reward": "points"},
        {"game": "black_jack", "players": 4, "calls": "manual", "max_moves": 35},
    ],
    ids=lambda options: options["game"],
)
def test_the_simulated_gpu_plays_as_the_cpu_does(options):
    script = Path(__file__).with_name("simulated_gpu.py")
    run = python("-W", "ignore:overflow", script, json.dumps(options), NUMBA_ENABLE_CUDASIM="1")
    assert run.returncode == 0, run.stderr
    assert int(run.stdout) > 0  # So the comparison covered the end of a game and a new deal.


def test_asking_for_a_gpu_that_is_not_there_is_an_error():
    run = python("-c", "from eights.engine import Batch; Batch(device='cuda')", CUDA_VISIBLE_DEVICES="")
    assert run.stderr.splitlines()[-1].startswith("ValueError: device cuda needs an NVIDIA GPU")
