"""Play a CPU batch beside a CUDA one. `test_cuda.py` runs this under Numba's CUDA simulator."""

import json
import sys

import numpy as np
import pytest

from eights.agents import load
from eights.engine import Batch, IllegalMove

cpu, gpu = (Batch(size=5, seed=3, device=device, **json.loads(sys.argv[1])) for device in ("cpu", "cuda"))
rng, finished = np.random.default_rng(0), 0
for step in range(40):
    for name in ("observation", "action_mask", "turn"):
        np.testing.assert_array_equal(
            getattr(gpu, name).copy_to_host(), getattr(cpu, name), f"{name}, {step}"
        )
    actions = (rng.random(cpu.action_mask.shape) * cpu.action_mask).argmax(1)
    if step == 10:
        with pytest.raises(IllegalMove, match="table 3"):
            gpu.step(np.where(np.arange(5) < 3, actions, -1))
    for on_cpu, on_gpu in zip(cpu.step(actions), gpu.step(actions), strict=True):
        np.testing.assert_array_equal(on_gpu.copy_to_host(), on_cpu)
    finished += int(on_cpu.sum())
np.testing.assert_array_equal(*(load("random", seed=1).act_batch(batch) for batch in (gpu, cpu)))
print(finished)
