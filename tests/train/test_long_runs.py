"""Seeds, budgets, several processes, and every way that a run can be cut short."""

import functools
import os
import signal
import subprocess
import sys
import threading
import time

import pytest
import torch
from tensorboard.backend.event_processing.event_accumulator import EventAccumulator
from training import ROLLOUT, TINY, before_updates, checkpoint_in, contents, flags, refusal, same_tensors

from eights.agents.search.master import Master
from eights.agents.stopping import stop_if_asked
from eights.cli import main
from eights.engine import FEATURES
from eights.engine.batch import tables_of
from eights.train import train
from eights.train.networks.designed import DesignedNetwork

EVERY_UPDATE = TINY | {"checkpoint_seconds": 0}


def steps_taken(checkpoint):
    return int(checkpoint.tensors["optimizer.0.step"])


def logged_rollouts(folder):
    log = EventAccumulator(str(folder / "tensorboard")).Reload()
    return [event.step / ROLLOUT for event in log.Scalars("train/entropy")]


@pytest.mark.parametrize(
    "table", [{"players": "2-6", "calls": "auto,manual"}, {"against": "random,self,greedy"}]
)
def test_the_seed_alone_decides_a_run_with_a_budget_in_decisions(table, tmp_path):
    changes = {"first": {}, "again": {"eval_games": 10, "checkpoint_seconds": 0}, "other": {"seed": 2}}
    for name, change in changes.items():
        torch.seed()
        state = torch.get_rng_state()
        train(tmp_path / name, **TINY | table | change, decisions=2 * ROLLOUT)
        assert torch.get_rng_state().equal(state)
    first, again, other = (checkpoint_in(tmp_path / name).tensors for name in changes)
    assert same_tensors(first, again)
    assert not same_tensors(first, other)


def test_a_budget_in_minutes_ends_the_run(tmp_path):
    train(tmp_path, **TINY, minutes=0.005)
    assert checkpoint_in(tmp_path).counters.seconds >= 0.3


@pytest.mark.parametrize(
    ("mix", "feature", "shares"),
    [
        ({"players": "2,2,2,6", "calls": "auto,manual"}, "manual_calls", {2: 3 / 8, 6: 1 / 8}),
        (
            {"game": "crazy_eights", "players": "3-4", "length": "hand,match"},
            "is_match",
            {3: 1 / 4, 4: 1 / 4},
        ),
    ],
)
def test_one_network_sees_every_table_of_a_mix_by_its_weight(mix, feature, shares, tmp_path, monkeypatch):
    seen, read = [], DesignedNetwork.observe
    monkeypatch.setattr(
        DesignedNetwork, "observe", lambda *given: seen.append(tables_of(given[1]).observe()) or read(*given)
    )
    train(tmp_path, **TINY | mix, sparse_views=0, decisions=1)
    players, flag = (seen[-1][:, FEATURES[name]].sum(1) for name in ("seated", feature))
    for size, share in shares.items():
        assert [((players == size) & (flag == value)).mean() for value in (0, 1)] == [share, share]


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_a_stopped_run_saves_and_exports_and_then_resumes_where_it_was(
    number, tmp_path, monkeypatch, exports
):
    fractions, found = [], {}

    def watch(update, ppo, fraction_done):
        fractions.append(fraction_done)
        if update == 2:
            os.kill(os.getpid(), number)
        if update == 3:
            found.update(
                {f"network.{name}": each.clone() for name, each in ppo.network.module.state_dict().items()}
            )
            found.update({f"shaping.{name}": each.clone() for name, each in ppo.shaping.state_dict().items()})
            for index, state in ppo.optimizer.state_dict()["state"].items():
                found.update({f"optimizer.{index}.{key}": each.clone() for key, each in state.items()})

    before_updates(monkeypatch, watch)
    handler = signal.getsignal(number)
    assert main(["train", "--out", str(tmp_path), *flags(**TINY, decisions=4 * ROLLOUT)]) == 128 + number
    assert signal.getsignal(number) is handler
    stopped = checkpoint_in(tmp_path)
    assert stopped.counters.decisions == exports[0]["decisions"] == 2 * ROLLOUT

    assert main(["train", "--out", str(tmp_path), "--resume"]) == 0
    finished = checkpoint_in(tmp_path)
    assert same_tensors(found, stopped.tensors)
    assert fractions == [0, 0.25, 0.5, 0.75]
    assert steps_taken(finished) == 2 * steps_taken(stopped)
    assert finished.counters.seconds > stopped.counters.seconds
    assert exports[1]["decisions"] == 4 * ROLLOUT


def test_in_python_a_stopped_run_raises_and_a_second_ctrl_c_does_not_wait(tmp_path, monkeypatch):
    def press(times):
        before_updates(monkeypatch, lambda *_: [signal.raise_signal(signal.SIGINT) for _ in range(times)])
        with pytest.raises(KeyboardInterrupt):
            train(tmp_path / str(times), **TINY, decisions=4 * ROLLOUT)
        monkeypatch.undo()
        return checkpoint_in(tmp_path / str(times)).counters.decisions

    assert (press(1), press(2)) == (ROLLOUT, 0)


@pytest.mark.parametrize("ctrl_c", [False, True])
def test_the_budget_and_ctrl_c_reach_a_rival_that_searches_on_every_thread(
    ctrl_c, tmp_path, monkeypatch, capsys
):
    def search_for_a_minute(*_):
        if ctrl_c and threading.current_thread() is threading.main_thread():
            signal.raise_signal(signal.SIGINT)
        for _ in range(6000):
            stop_if_asked()
            time.sleep(0.01)
        pytest.fail("nothing stopped the search")

    monkeypatch.setattr(Master, "_choose", search_for_a_minute)
    monkeypatch.setattr("eights.engine.compiling.threads.thread_count", lambda: 2)
    monkeypatch.setattr("eights.train.loop.OVERTIME", 0.1)
    settings = flags(**TINY | {"tables": 1024}, against="master", minutes=60 if ctrl_c else 0.001)
    assert main(["train", "--out", str(tmp_path), *settings]) == 130 * ctrl_c
    assert ("Nothing was learned" in capsys.readouterr().err) != ctrl_c
    assert (tmp_path / "opponent.onnx").is_file()


def test_it_trains_where_torchs_precision_was_set_in_the_newer_way(tmp_path, request):
    matmul = torch.backends.cuda.matmul
    request.addfinalizer(functools.partial(setattr, matmul, "fp32_precision", matmul.fp32_precision))
    matmul.fp32_precision = "tf32"
    assert train(tmp_path, **TINY, decisions=1).is_file()
    assert matmul.fp32_precision == "tf32"


def test_a_live_run_keeps_its_folder_to_itself_and_resumes_after_kill_9(tmp_path, capsys):
    folder = tmp_path / "run"
    command = [
        sys.executable,
        "-m",
        "eights.cli",
        "train",
        "--out",
        folder,
        *flags(**EVERY_UPDATE, minutes=5),
    ]
    with subprocess.Popen(command) as process:
        try:
            while not ((folder / "settings.toml").exists() and checkpoint_in(folder).counters.decisions):
                assert process.poll() is None
                time.sleep(0.1)
            assert "another process is training" in refusal(capsys, "train", "--out", folder, "--resume")
        finally:
            process.kill()

    time.sleep(1)  # TensorBoard orders its logs by the second in which they were opened.
    killed = checkpoint_in(folder)
    rollouts = killed.counters.decisions // ROLLOUT
    train(folder, resume=True, decisions=(rollouts + 2) * ROLLOUT)
    assert steps_taken(checkpoint_in(folder)) == steps_taken(killed) // rollouts * (rollouts + 2)
    assert logged_rollouts(folder) == list(range(1, rollouts + 3))


@pytest.mark.filterwarnings("ignore::pytest.PytestUnhandledThreadExceptionWarning")  # TensorBoard's.
@pytest.mark.parametrize("victim", ["checkpoint.safetensors", "tensorboard"])
def test_a_full_disk_is_named_and_the_run_resumes(victim, tmp_path, monkeypatch, capsys):
    def fill_disk(update, *_):
        if update == 3:
            is_log = victim == "tensorboard"
            path = next((tmp_path / victim).iterdir()) if is_log else tmp_path / f".{victim}.partial"
            path.unlink(missing_ok=True)
            path.symlink_to("/dev/full")

    before_updates(monkeypatch, fill_disk)
    assert main(["train", "--out", str(tmp_path), *flags(**EVERY_UPDATE, decisions=4 * ROLLOUT)]) == 1
    line = capsys.readouterr().err.splitlines()[-1]
    assert line.startswith(f"eights: cannot write {tmp_path / victim}")
    assert line.endswith("No space left on device")
    assert checkpoint_in(tmp_path).counters.decisions == 2 * ROLLOUT

    train(tmp_path, resume=True)
    assert checkpoint_in(tmp_path).counters.decisions == 4 * ROLLOUT


def test_the_log_hides_what_a_crash_undid(tmp_path, monkeypatch):
    def crash(update, *_):
        if update == 3:
            raise MemoryError

    before_updates(monkeypatch, crash)
    with pytest.raises(MemoryError):
        train(tmp_path, **TINY, decisions=3 * ROLLOUT)
    assert (logged_rollouts(tmp_path), checkpoint_in(tmp_path).counters.decisions) == ([1, 2], 0)
    train(tmp_path, resume=True)
    assert logged_rollouts(tmp_path) == [1, 2, 3]


def test_a_loss_that_is_not_finite_keeps_the_last_good_checkpoint(tmp_path, monkeypatch, capsys, exports):
    before = {}

    def spoil(update, ppo, _):
        if update == 3:
            before.update(contents(tmp_path))
            next(ppo.network.module.parameters()).data.fill_(torch.nan)

    before_updates(monkeypatch, spoil)
    assert main(["train", "--out", str(tmp_path), *flags(**EVERY_UPDATE, decisions=4 * ROLLOUT)]) == 1
    assert f"the loss is not finite after {2 * ROLLOUT} decisions" in capsys.readouterr().err.splitlines()[-1]
    assert contents(tmp_path) == before
    assert all(tensor.isfinite().all() for tensor in checkpoint_in(tmp_path).tensors.values())
    assert not exports


WORKER = """
import os, signal, sys, torch
from eights.cli import main
from eights.train.folder import checkpoint
from eights.train.ppo.algorithm import PPO

rank, update, seen = os.environ["RANK"], PPO.update, []

def watched(ppo, rollout, *rest):
    metrics = update(ppo, rollout, *rest)
    seen.append(metrics["entropy"])
    torch.save((ppo.network.module.state_dict() | ppo.shaping.state_dict(), seen), f"rank{rank}.pt")
    if rank == "1" and len(seen) == 3:
        os.kill(os.getpid(), signal.SIGINT)
    return metrics

PPO.update = watched
checkpoint.opponent_onnx = lambda *_: print("export by", rank) or b""
sys.exit(main(sys.argv[1:]))
"""


def test_two_processes_learn_one_network_from_different_games_and_stop_together(tmp_path):
    (tmp_path / "worker.py").write_text(WORKER)
    torchrun = [sys.executable, "-m", "torch.distributed.run", "--standalone", "--local-addr", "127.0.0.1"]
    settings = TINY | {"against": "self,greedy", "minibatch_size": 7}  # So their rollouts differ in size.
    worker = ["worker.py", "train", "--out", "run", *flags(**settings, decisions=10 * ROLLOUT)]
    done = subprocess.run(
        [*torchrun, "--nproc-per-node", "2", *worker],
        cwd=tmp_path,
        capture_output=True,
        text=True,
        timeout=300,
    )
    assert (done.returncode != 0, done.stdout) == (True, "export by 0\n"), done.stderr
    assert "exitcode  : 130" in done.stderr

    (weights, entropies), (other_weights, other_entropies) = (
        torch.load(tmp_path / f"rank{n}.pt") for n in "01"
    )
    assert same_tensors(weights, other_weights)
    assert entropies != other_entropies
    assert checkpoint_in(tmp_path / "run").counters.decisions > 3 * ROLLOUT

    train(tmp_path / "run", resume=True)  # In one process, this time.
    assert checkpoint_in(tmp_path / "run").counters.decisions >= 10 * ROLLOUT
