"""Checks on what users pass, send and save. Each failure is a `ValueError` of one line."""

import codecs
import re
import reprlib
import secrets
import tomllib
from collections.abc import Sequence
from numbers import Integral
from pathlib import Path
from typing import Any, TypeVar

import numpy as np
from pydantic import BaseModel, BeforeValidator, ValidationError

MAX_TOML_BYTES = 1_000_000
MOST_DOTS_IN_A_LINE = 100  # `tomllib` takes quadratic time and memory over the parts of a dotted key.

Model = TypeVar("Model", bound=BaseModel)


def whole_number(name: str, value: object, least: int, most: int) -> int:
    if isinstance(value, Integral) and not isinstance(value, bool) and least <= int(value) <= most:
        return int(value)
    raise ValueError(f"{name} must be a whole number from {least:,} to {most:,}, not {reprlib.repr(value)}")


def one_of(name: str, value: object, choices: Sequence[str]) -> str:
    if isinstance(value, str) and value in choices:
        return value
    raise ValueError(f"{name} must be {' or '.join(choices)}, not {reprlib.repr(value)}")


def checked_flag(name: str, value: object) -> bool:
    if isinstance(value, bool | np.bool_):
        return bool(value)
    raise ValueError(f"{name} must be True or False, not {reprlib.repr(value)}")


def seed_or_fresh(seed: object) -> int:
    # A fresh seed fits a JavaScript number, so that a record survives any JSON library.
    return secrets.randbits(53) if seed is None else whole_number("seed", seed, 0, 2**64 - 1)


def read_toml(path: Path) -> dict[str, Any]:
    if path.stat().st_size > MAX_TOML_BYTES:
        raise ValueError(f"{path} is larger than {MAX_TOML_BYTES:,} bytes")
    try:
        text = path.read_text(encoding="utf-8-sig")
        lines = (line for line in text.split("\n") if not line.lstrip().startswith("#"))
        if any(line.count(".") > MOST_DOTS_IN_A_LINE for line in lines):
            raise ValueError(f"a line has over {MOST_DOTS_IN_A_LINE} dots")
        return tomllib.loads(text)
    except (ValueError, RecursionError) as error:
        cause = str(error)
        if line := re.search(r"at line (\d+)", cause):  # Quoted, it names the key.
            written = text.split("\n")[int(line[1]) - 1].strip()
            cause += f": {reprlib.repr(written)}; {_toml_advice(written)}"
        raise ValueError(f"{path} is not TOML in UTF-8: {cause}") from None


def _toml_advice(line: str) -> str:
    truth = re.search(r"= *(true|yes|on|false|no|off) *(#|$)", line, re.IGNORECASE)
    if truth is None:
        return "words go in quotes"
    return "write true" if truth[1].lower() in ("true", "yes", "on") else "write false"


def _refuse_lookalikes(value: Any) -> Any:
    if isinstance(value, bool | str):
        raise ValueError(f"must be a number, not {'text' if isinstance(value, str) else 'true or false'}")
    return value


NUMBER = BeforeValidator(_refuse_lookalikes)


def validated(model: type[Model], data: object, what: str, **context: Any) -> Model:
    """Read a dict or JSON text, or raise a `ValueError` that names the first wrong field."""
    try:
        if isinstance(data, str | bytes):
            text = data.encode(errors="replace") if isinstance(data, str) else data
            return model.model_validate_json(text.removeprefix(codecs.BOM_UTF8), context=context)
        return model.model_validate(data, context=context)
    except ValidationError as errors:
        error = errors.errors(include_input=False)[0]
        field = "".join(f"[{part}]" if isinstance(part, int) else f".{part}" for part in error["loc"])
        cause = "must be a JSON object" if error["type"] == "model_type" else error["msg"]
        cause = cause.removeprefix("Value error, ")
        raise ValueError(f"{what}: {field[1:]}: {cause}" if field else f"{what}: {cause}") from None
