"""Ctrl-C ends work that would take hours. How soon is measured by benchmarks/frontends.py."""

import signal
import subprocess
import sys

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
