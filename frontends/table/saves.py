"""A game as the page keeps it: `eights-table.VERSION.KEY_ID.TOKEN`.

A record's seed gives away every hidden card, so the token is the record encrypted and signed, with Fernet.
The key is kept in the user's data folder, so that it outlasts the server.
"""

import hashlib
import json
import logging
import os
import re
from functools import cached_property
from pathlib import Path

from cryptography.fernet import Fernet, InvalidToken
from platformdirs import user_data_path

from .human_game import HumanGame

SAVE_VERSION = 1
_HEADER = re.compile(r"eights-table\.([0-9]{1,9})\.(.*)", re.DOTALL)
_SEALED = re.compile(r"([0-9a-f]{8})\.([\w=-]+)", re.ASCII)
_BLOCK = 1024  # A token grows by this much at a time, so that its length does not betray a silent move.


class UnreadableSave(ValueError):
    """Its message is for the player."""


class Saves:
    """Seals games, and opens them again. The key is not touched until somebody plays."""

    def __init__(self, key_path: Path) -> None:
        self._key_path = key_path
        self._spare_key = Fernet.generate_key()

    @property
    def outlast_the_server(self) -> bool:
        return self._key != self._spare_key

    def seal(self, human: HumanGame) -> str:
        text = json.dumps({"record": human.game.record(), "between_hands": human.game.between_hands})
        token = Fernet(self._key).encrypt((text + " " * (-len(text) % _BLOCK)).encode())
        return f"eights-table.{SAVE_VERSION}.{self._key_id}.{token.decode()}"

    def open(self, save: str) -> HumanGame:
        header = _HEADER.fullmatch(save)
        if header and int(header[1]) > SAVE_VERSION:
            raise UnreadableSave("It was saved by a newer release of Eights. Upgrade to go on with it.")
        sealed = _SEALED.fullmatch(header[2]) if header else None
        if not sealed:
            raise UnreadableSave("It is damaged: it does not have the form of a saved game.")
        if sealed[1] != self._key_id:
            raise UnreadableSave(
                "It was sealed with a key that this server does not have. "
                "Another user or computer saved it, or the key file has been lost."
            )
        try:
            return HumanGame.resumed(**json.loads(Fernet(self._key).decrypt(sealed[2])))
        except InvalidToken:
            raise UnreadableSave("It is damaged: part of it has been changed or cut off.") from None
        except ValueError as error:
            raise UnreadableSave(f"This release of Eights cannot replay it: {error}.") from None

    @property
    def _key_id(self) -> str:
        """Tells a save under another key from a damaged one."""
        return hashlib.sha256(self._key).hexdigest()[:8]

    @cached_property
    def _key(self) -> bytes:
        try:
            return _kept_key(self._key_path)
        except (OSError, ValueError) as error:
            logging.getLogger(__name__).warning(
                "Saved games will last only until the server stops: cannot use %s: %s", self._key_path, error
            )
            return self._spare_key


def key_path() -> Path:
    return user_data_path("eights", appauthor=False) / "table-v1.key"


def _kept_key(path: Path) -> bytes:
    """The key at `path`, made if there is none. A file that holds no key is refused, and left alone."""
    if not path.exists() or not path.stat().st_size:
        path.parent.mkdir(parents=True, exist_ok=True)
        # Servers that start together may each add a line. All then use the first.
        with open(path, "ab", buffering=0, opener=lambda name, flags: os.open(name, flags, 0o600)) as file:
            file.write(Fernet.generate_key() + b"\n")
            os.fsync(file.fileno())
    key = path.read_bytes().strip().partition(b"\n")[0].strip()
    Fernet(key)
    return key
