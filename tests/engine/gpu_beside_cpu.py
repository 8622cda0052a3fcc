"""Play a CPU batch beside a CUDA one. It is a script, since Numba's simulator is chosen before any import."""

import json
import sys

import numpy as np
import pytest

from eights.agents import load
from eights.engine import Batch, IllegalMove
from eights.engine.batch import batch_of, undealt

size, steps, options = map(json.loads, sys.argv[1:])
cpu, gpu = (Batch(size=size, seed=3, device=device, **options) for device in ("cpu", "cuda"))
rng, finished = np.random.default_rng(0), 0
for step in range(steps):
    # A GPU fuses multiplying and adding, which can move the last bit.
    np.testing.assert_allclose(gpu.observation.copy_to_host(), cpu.observation, atol=1e-6, err_msg=str(step))
    for name in ("action_mask", "turn"):
        np.testing.assert_array_equal(getattr(gpu, name).copy_to_host(), getattr(cpu, name), str(step))
    actions = (rng.random(cpu.action_mask.shape) * cpu.action_mask).argmax(1)
    if step == 10:
        with pytest.raises(IllegalMove, match="table 3"):
            gpu.step(np.where(np.arange(size) < 3, actions, -1))
    for on_cpu, on_gpu in zip(cpu.step(actions), gpu.step(actions), strict=True):
        np.testing.assert_array_equal(on_gpu.copy_to_host(), on_cpu)
    finished += int(on_cpu.sum())
np.testing.assert_array_equal(*(load("random", seed=1).act_batch(batch) for batch in (gpu, cpu)))
assert gpu.view(1) == cpu.view(1)

unobserved = [batch_of(undealt(cpu.kinds, size, 3), device, observed=False) for device in ("cpu", "cuda")]
for _ in range(5):  # As the trainer has them.
    actions = unobserved[0].action_mask.argmax(1)
    for batch in unobserved:
        batch.step(actions)
np.testing.assert_array_equal(unobserved[1].action_mask.copy_to_host(), unobserved[0].action_mask)
print(finished)
