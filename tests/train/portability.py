"""Training and export under other releases of torch, of several GB each: `make portability` runs this."""

import os
import subprocess
import sys
import tempfile
import tomllib
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
EXTRAS = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]["optional-dependencies"]
ADMITTED = next(requirement for requirement in EXTRAS["train"] if requirement.startswith("torch"))
TESTS = ["test_own_networks.py", "test_unusual_networks.py", "test_export_of_users_networks.py"]


@pytest.mark.parametrize("torch", [ADMITTED.replace(">=", "=="), ADMITTED], ids=["oldest", "newest"])
def test_networks_train_and_export(torch):
    with tempfile.TemporaryDirectory() as folder:
        install = [
            sys.executable,
            "-m",
            "pip",
            "install",
            "--quiet",
            "--no-compile",
            "--target",
            folder,
            torch,
        ]
        subprocess.run(install, check=True)
        tests = [sys.executable, "-m", "pytest", "--quiet", *TESTS]
        subprocess.run(tests, cwd=Path(__file__).parent, env=os.environ | {"PYTHONPATH": folder}, check=True)
