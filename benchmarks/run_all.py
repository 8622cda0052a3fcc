"""Run each benchmark in a process of its own, so that none inherits another's threads or memory."""

import subprocess
import sys
from pathlib import Path

BENCHMARKS = (
    "speed",
    "startup",
    "training",
    "sb3",
    "arena",
    "frontends",
    "javascript",
    "table",
    "earlier_release",
)

if __name__ == "__main__":
    for name in BENCHMARKS:
        print(f"\nbenchmarks/{name}.py", flush=True)
        own = sys.argv[1:] if name == "earlier_release" else []
        subprocess.run([sys.executable, Path(__file__).with_name(f"{name}.py"), *own], check=True)
