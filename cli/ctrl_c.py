"""A deadline for Ctrl-C.

Python raises `KeyboardInterrupt` only between its own steps, so a compiler or a user's agent can put it
off or swallow it. A thread that the signal itself wakes does not depend on them.
"""

import os
import signal
import socket
import sys
import threading
import time

INTERRUPTED = 130
"""The exit status after Ctrl-C."""

_SECONDS_TO_TIDY_UP = 1.5


def enforce_ctrl_c() -> None:
    """From now on, end the process if it has not ended by itself shortly after Ctrl-C."""
    signals, writer = socket.socketpair()
    writer.setblocking(False)
    signal.set_wakeup_fd(writer.detach())
    threading.Thread(target=_watch, args=[signals], daemon=True).start()


def _watch(signals: socket.socket) -> None:
    while signal.SIGINT not in signals.recv(1):
        pass
    time.sleep(_SECONDS_TO_TIDY_UP)
    if sys.__stderr__ and sys.__stderr__.isatty():
        os.write(sys.__stderr__.fileno(), b"\x1b[?25h\n")  # Shows the cursor, which a progress bar hides.
    os._exit(INTERRUPTED)
