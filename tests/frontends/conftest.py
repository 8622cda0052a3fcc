import os
import re
import signal
import subprocess
import sysconfig

import pytest
from npm_package import install_offline, node_in, pack


@pytest.fixture(scope="session")
def tarball(tmp_path_factory):
    return pack(tmp_path_factory.mktemp("checkout"))


@pytest.fixture(scope="session")
def app(tarball, tmp_path_factory):
    """A user's project, with the packed npm package and onnxruntime-web in its node_modules."""
    app = tmp_path_factory.mktemp("app")
    install_offline(tarball, app, with_runtime=True)
    return app


@pytest.fixture
def light_app(tarball, tmp_path):
    """A project that has installed nothing else."""
    install_offline(tarball, tmp_path)
    return tmp_path


@pytest.fixture(scope="session")
def node(app):
    with node_in(app) as node:
        yield node


@pytest.fixture(scope="session")
def shell():
    """The environment of a user who has `eights` on their path."""
    return os.environ | {"PATH": sysconfig.get_path("scripts") + os.pathsep + os.environ["PATH"]}


@pytest.fixture(scope="session")
def served(shell):
    """The URL of a real `eights serve`, which must end on Ctrl-C having printed no traceback."""
    command = ["eights", "serve", "champion", "greedy", "--port", "0"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True, env=shell) as server:
        try:
            yield next(url for line in server.stderr for url in re.findall(r"Serving at (\S+),", line))
            server.send_signal(signal.SIGINT)
            assert "Traceback" not in server.communicate(timeout=30)[1]
            assert server.returncode == 130
        finally:
            server.kill()
