import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

from eights.engine import Batch

needs_a_gpu = pytest.mark.skipif(not shutil.which("nvidia-smi"), reason="there is no NVIDIA GPU")
TABLES = {
    "crazy_eights": {"players": 3, "match": False, "reward": "points"},
    "black_jack": {"game": "black_jack", "players": 4, "calls": "manual", "max_moves": 35},
    "uno": {"game": "uno", "players": 8, "max_moves": 35},
    "switch": {"rules": "switch", "players": 5, "match": False, "max_moves": 35},
}


def python(*arguments, **environment):
    return subprocess.run(
        [sys.executable, *arguments], env=os.environ | environment, capture_output=True, text=True
    )


def games_played_alike(size, steps, table, **environment):
    script, arguments = Path(__file__).with_name("gpu_beside_cpu.py"), (size, steps, TABLES[table])
    run = python("-W", "ignore:overflow", script, *map(json.dumps, arguments), **environment)
    assert run.returncode == 0, run.stderr
    return int(run.stdout)


@pytest.mark.parametrize("table", TABLES)
def test_the_simulated_gpu_plays_as_the_cpu_does(table):
    assert games_played_alike(5, 40, table, NUMBA_ENABLE_CUDASIM="1") > 0


@needs_a_gpu
@pytest.mark.parametrize("table", TABLES)
def test_a_gpu_plays_as_the_cpu_does(table):
    assert games_played_alike(2000, 200, table) > 2000


@needs_a_gpu
def test_a_step_takes_its_place_in_torchs_current_stream():
    import torch

    cpu, gpu = (Batch(size=50_000, seed=1, device=device) for device in ("cpu", "cuda"))
    mask, ballast = torch.as_tensor(gpu.action_mask, device="cuda"), torch.ones(4096, 4096, device="cuda")
    torch.cuda.synchronize()
    with torch.cuda.stream(torch.cuda.Stream()):
        for _ in range(30):
            late_zero = (ballast @ ballast)[0, 0].long() - 4096
            gpu.step(mask.byte().argmax(1) + late_zero)
            cpu.step(cpu.action_mask.argmax(1))
        np.testing.assert_array_equal(mask.cpu(), cpu.action_mask)


@needs_a_gpu
def test_the_gpus_encoder_agrees_with_the_cpus():
    import torch

    from eights.train.networks.designed import DesignedNetwork
    from eights.train.networks.hands import hands_of
    from eights.train.ppo.counters import counters_of
    from eights.train.settings import Settings

    cpu, gpu = (Batch(size=3000, seed=1, device=device, **TABLES["switch"]) for device in ("cpu", "cuda"))
    for _ in range(15):
        actions = cpu.action_mask.argmax(1)
        cpu.step(actions), gpu.step(actions)
    network = DesignedNetwork(Settings(rules="switch"))

    def read(batch):
        inputs = network.observe(batch)
        described = inputs.features["positions"], inputs.move_features["moves"]
        whole = (torch.cat([each]) for each in described)  # The CPU's are narrow.
        return *whole, hands_of(batch), *counters_of(batch)

    both = map(read, (gpu, cpu))
    for on_gpu, on_cpu in zip(*both, strict=True):
        np.testing.assert_allclose(on_gpu.cpu(), on_cpu, atol=1e-4)


def test_asking_for_a_gpu_that_is_not_there_is_an_error():
    run = python("-c", "from eights.engine import Batch; Batch(device='cuda')", CUDA_VISIBLE_DEVICES="")
    assert run.stderr.splitlines()[-1].startswith("ValueError: device cuda needs an NVIDIA GPU")
