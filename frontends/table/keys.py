"""The key that seals saved games. It is kept in the user's data folder, so that it outlasts the server."""

import os
import tempfile
from contextlib import suppress
from pathlib import Path

from cryptography.fernet import Fernet
from platformdirs import user_data_path


def key_path() -> Path:
    return user_data_path("eights", appauthor=False) / "table-v1.key"


def kept_key(path: Path) -> bytes:
    """The key at `path`, made if there is none. A file that holds no key is refused, and left alone."""
    if not path.exists():
        _make_key(path)
    key = path.read_bytes().strip()
    Fernet(key)
    return key


def _make_key(path: Path) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.NamedTemporaryFile(dir=path.parent) as draft:  # Only its owner can read it.
        draft.write(Fernet.generate_key())
        draft.flush()
        os.fsync(draft.fileno())
        with suppress(FileExistsError):  # Another server came first, and its key may be in use.
            os.link(draft.name, path)
