"""The `eights` command, running beside a benchmark."""

import re
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any


@contextmanager
def running(*arguments: str) -> Iterator[Any]:
    pipes: dict[str, Any] = dict.fromkeys(["stdin", "stdout", "stderr"], subprocess.PIPE)
    with subprocess.Popen([sys.executable, "-m", "eights.cli", *arguments], text=True, **pipes) as process:
        try:
            yield process
        finally:
            process.terminate()


@contextmanager
def serving() -> Iterator[str]:
    """The champion on a free port of the loopback interface. Yields the address."""
    with running("serve", "champion", "--port", "0") as server:
        yield next(found for line in server.stderr for found in re.findall(r"at http://(\S+),", line))
