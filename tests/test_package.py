"""What an install holds, and what it imports."""

import ast
import importlib
import inspect
import json
import re
import shutil
import subprocess
import sys
import tomllib
import zipfile
from importlib.util import resolve_name
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
PACKAGES = {path.parent.name for path in ROOT.glob("*/__init__.py")}
FOLDERS_IN_ORDER = ["engine", "models", "agents", "envs", "arena", "train", "frontends", "cli"]


def module_at(path):
    return ".".join(("eights", *path.with_suffix("").parts)).removesuffix(".__init__")


def trespasses(path, source):
    """Its imports from a later folder, and of another folder's underscore names."""
    own, package = path.parts[0], ".".join(("eights", *path.parent.parts))
    for node in ast.walk(ast.parse(source)):
        if isinstance(node, ast.Import | ast.ImportFrom):
            prefix = (
                "." * node.level + f"{node.module}." * bool(node.module) if "level" in node._fields else ""
            )
            for name in (resolve_name(prefix + alias.name, package) for alias in node.names):
                top, *parts = name.split(".")
                if top == "eights" and parts and parts[0] != own:
                    is_later = FOLDERS_IN_ORDER.index(parts[0]) > FOLDERS_IN_ORDER.index(own)
                    if is_later or any(part.startswith("_") for part in parts):
                        yield f"{path}: {name}"


def test_a_folder_imports_only_public_names_from_the_folders_before_it():
    assert set(FOLDERS_IN_ORDER) == PACKAGES
    paths = [path.relative_to(ROOT) for package in PACKAGES for path in (ROOT / package).rglob("*.py")]
    paths = [path for path in paths if "node_modules" not in path.parts]
    assert [found for path in paths for found in trespasses(path, (ROOT / path).read_bytes())] == []


@pytest.mark.parametrize(
    "line", ["from ..engine.tables import _play", "from .. import arena", "import eights.train.run"]
)
def test_a_planted_import_is_caught(line):
    assert len(list(trespasses(Path("agents/new.py"), f"from .base import _own\n{line}"))) == 1


def test_the_reference_lists_every_public_module_and_their_names_have_docstrings():
    listed = re.findall(
        r"^\|`(eights\S+)`", (ROOT / "docs" / "reference.md").read_text("utf-8"), re.MULTILINE
    )
    paths = [path.relative_to(ROOT) for package in PACKAGES for path in (ROOT / package).rglob("*.py")]
    public = {module_at(path) for path in paths if b"\n__all__ = " in (ROOT / path).read_bytes()}
    assert set(listed) == public - {"eights.cli", "eights.envs"}  # A command, and two listed modules.
    for module in map(importlib.import_module, listed):
        members = [getattr(module, name) for name in module.__all__]
        assert [each for each in members if callable(each) and not inspect.getdoc(each)] == []


def test_python_javascript_and_the_changelog_name_one_version():
    version = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]["version"]
    for name in ("package.json", "package-lock.json"):
        assert json.loads((ROOT / "frontends" / "js" / name).read_bytes())["version"] == version
    assert re.findall(r"^## (.+)", (ROOT / "CHANGELOG.md").read_text("utf-8"), re.MULTILINE)[0] == version


def test_the_wheel_holds_every_module_model_and_static_file_and_nothing_else(tmp_path):
    # In a copy, since building leaves files behind and a checkout's old ones would get into the wheel.
    source = tmp_path / "source"
    litter = shutil.ignore_patterns(
        ".*", "__pycache__", "*.egg-info", "build", "dist", "node_modules", "runs"
    )
    shutil.copytree(ROOT, source, ignore=litter)
    files = [path.relative_to(source) for path in source.rglob("*") if path.is_file()]
    wanted = {
        f"eights/{path.as_posix()}"
        for path in files
        if path.parts[0] in PACKAGES and not path.is_relative_to("frontends/js")
    }
    assert {"eights/models/black_jack.onnx", "eights/frontends/table/static/index.html"} <= wanted

    build = [sys.executable, "-m", "build", "--wheel", "--no-isolation", "--outdir", tmp_path, source]
    done = subprocess.run(build, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    with zipfile.ZipFile(next(tmp_path.glob("*.whl"))) as wheel:
        assert {name for name in wheel.namelist() if ".dist-info/" not in name} == wanted


def test_only_training_and_the_sb3_adapter_import_torch(tmp_path):
    modules = [
        module_at(path.relative_to(ROOT))
        for package in sorted(PACKAGES - {"train"})
        for path in sorted((ROOT / package).rglob("*.py"))
        if "node_modules" not in path.parts
    ]
    imported_on_demand = ("eights.envs.sb3", "eights.cli.__main__", "eights.agents.networks.compiled_path")
    plain = [name for name in modules if name not in imported_on_demand]
    assert {"eights.engine", "eights.cli.train", "eights.frontends.api"} <= set(plain)
    program = f"import sys, {', '.join(plain)}; print(*sys.modules)"
    done = subprocess.run([sys.executable, "-c", program], cwd=tmp_path, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    assert not {"torch", "onnx", "stable_baselines3", "eights.train"} & set(done.stdout.split())


def test_an_opponent_leaves_no_telemetry_in_the_home_folder(tmp_path):
    imports = "from eights.agents import load; from eights.engine.batch import Options"
    program = f"{imports}; load('champion')._check_table(Options())"
    subprocess.run([sys.executable, "-c", program], env={"HOME": str(tmp_path)}, check=True)
    assert list(tmp_path.iterdir()) == []
