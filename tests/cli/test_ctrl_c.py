"""Ctrl-C ends work that would take hours. How soon is measured by benchmarks/frontends.py."""

import signal
import subprocess
import sys
from threading import Event

import pytest
from sample_views import VIEW

from eights.agents import load
from eights.agents.stopping import Stopped, run_stoppable

PATIENCE = 120  # Seconds, enough to compile on a busy machine.

STUBBORN_AGENT = """
import time

class Bot:
    def act(self, view):
        print("thinking", flush=True)
        while True:
            try:
                time.sleep(60)
            except KeyboardInterrupt:
                pass
"""

LONG_EVALUATION = """
from threading import Timer
from eights.arena import evaluate

evaluate("ismcts@10", games=2, match=False)  # Compiles.
Timer(0.5, print, ["thinking"], {"flush": True}).start()
try:
    evaluate("ismcts@1000000", games=100_000, workers=2)
except KeyboardInterrupt:
    print("heard")
"""


def interrupted(arguments, cue, folder):
    """Press Ctrl-C once Python has printed `cue`. Returns its exit status, and what else it printed."""
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "text": True}
    with subprocess.Popen([sys.executable, *arguments], cwd=folder, **pipes) as process:
        try:
            assert any(cue in line for line in process.stdout)
            process.send_signal(signal.SIGINT)
            return process.wait(PATIENCE), process.stdout.read()
        finally:
            process.kill()


def test_a_command_ends_though_an_agent_swallows_the_interrupt(tmp_path):
    (tmp_path / "stubborn.py").write_text(STUBBORN_AGENT)
    assert interrupted(["-m", "eights.cli", "eval", "stubborn.py:Bot"], "thinking", tmp_path) == (130, "")


def test_python_gets_its_interrupt_and_no_worker_searches_on(tmp_path):
    assert interrupted(["-c", LONG_EVALUATION], "thinking", tmp_path) == (0, "heard\n")


@pytest.mark.parametrize("name", ["ismcts@1000000", "master@10000"])
def test_a_search_can_be_called_off_in_the_middle_of_a_move(name):
    class SetAtThirdLook(Event):
        looks = 0

        def is_set(self):
            self.looks += 1
            return self.looks == 3

    with pytest.raises(Stopped):
        run_stoppable(SetAtThirdLook(), load(name, seed=0).act, VIEW)
