"""Every CUDA kernel compiles to PTX, NVIDIA's portable assembly. That needs their compiler, but no GPU."""

import re
import sys
import warnings
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest

from eights.agents.networks.encoder import Shape
from eights.engine import Batch

if sys.platform != "linux":
    pytest.skip("the dev extra has NVIDIA's compiler only on Linux", allow_module_level=True)

from numba import cuda
from numba.cuda.core import config
from numba.cuda.cudadrv import nvvm
from numba.cuda.typing.typeof import typeof

from eights.engine import cuda as engine
from eights.train import gpu as trainer
from eights.train.networks.hands import read_hands
from eights.train.ppo.counters import TableCounters, read_table

ROOT = Path(__file__).parents[2]
CAPABILITY = (8, 0)


def step(batch):
    return engine._step, (batch.turn, True, *batch.arrays, np.zeros(1, np.int32))


def find_illegal(batch):
    return engine._find_illegal, (batch.arrays.legal, batch.turn, np.zeros(1, np.int32))


def history(batch):
    return engine._history, (batch.arrays.tables, np.zeros((1, 64, 3), np.int8))


def encode(batch):
    numbers, inputs = np.zeros(1, np.int64), np.zeros((1, 1), np.float32)
    arguments = batch.arrays.tables, numbers, numbers, inputs, inputs, numbers, numbers
    return trainer.encoder_for(Shape.of("uno", 3)), arguments


def read_counters(batch):
    return trainer.reader_for(read_table), (
        batch.arrays.tables,
        np.zeros((len(TableCounters._fields), 1), np.int64),
    )


def read_all_hands(batch):
    return trainer.reader_for(read_hands), (batch.arrays.tables, np.zeros((1, 6, 54), np.float32))


KERNELS = [step, find_illegal, history, encode, read_counters]
"""Each gives a kernel, and arguments of the types that it is launched with."""


@pytest.fixture
def _pretend_gpu(monkeypatch):
    device = SimpleNamespace(compute_capability=CAPABILITY)
    monkeypatch.setattr(config, "FORCE_CUDA_CC", CAPABILITY)
    for module in ("dispatcher", "compiler"):
        monkeypatch.setattr(f"numba.cuda.{module}.get_current_device", lambda: device)


@pytest.mark.usefixtures("_pretend_gpu")
@pytest.mark.parametrize("example", [*KERNELS, read_all_hands])  # That is a second rule in one kernel.
def test_a_kernel_compiles(example):
    kernel, arguments = example(Batch(size=1, rules="mau_mau"))
    ptx, _ = cuda.compile_ptx(kernel.py_func, tuple(map(typeof, arguments)), cc=CAPABILITY)
    assert ".visible .entry" in ptx
    assert "st.global" in ptx or "atom.global" in ptx
    assert ".extern .func" not in ptx  # Such as Numba's memory manager, which a GPU lacks.


@pytest.mark.usefixtures("_pretend_gpu")
def test_scratch_lies_in_the_frame_of_the_rule_that_asks_for_it(monkeypatch):
    modules, compile_ir = [], nvvm.compile_ir
    monkeypatch.setattr(
        nvvm, "compile_ir", lambda ir, **options: modules.extend(ir) or compile_ir(ir, **options)
    )
    kernel, arguments = step(Batch(size=1))
    cuda.compile_ptx(kernel.py_func, tuple(map(typeof, arguments)), cc=CAPABILITY)
    functions = "".join(modules).split("\ndefine ")[1:]
    owners = [each.splitlines()[0] for each in functions if re.search(r"alloca .*align 64", each)]
    assert owners
    assert all("knowledge8features" in owner for owner in owners)


def test_no_kernel_is_left_out():
    sources = [path for package in ROOT.glob("*/__init__.py") for path in package.parent.rglob("*.py")]
    assert sum(path.read_text("utf-8").count("@cuda.jit") for path in sources) == len(KERNELS)


@pytest.mark.parametrize("tables", [1, 127, 129, 1024, 4097, 1_000_000])
def test_a_launch_covers_its_tables_and_numba_does_not_warn_of_it(tables):
    blocks, each = engine.grid_for(tables)
    assert blocks * each >= tables
    with warnings.catch_warnings(action="error"):
        engine._history.configure(blocks, each)


def test_arrays_are_never_made_in_stream_0(monkeypatch):
    monkeypatch.setattr(engine.cuda, "legacy_default_stream", lambda: "stream 1")
    assert engine.current_stream() == "stream 1"
