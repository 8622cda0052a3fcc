"""JSON lines: one view a line in, one answer a line out."""

import codecs
import json
from collections.abc import Iterator
from typing import Any, BinaryIO

from ..agents import BuiltInAgent
from .answers import MAX_REQUEST_BYTES, TOO_LARGE, answer

_LONGEST_LINE = MAX_REQUEST_BYTES + len(b"\r\n")


def answer_lines(agent: BuiltInAgent, views: BinaryIO, answers: BinaryIO, explain: bool = False) -> None:
    """Answer each line that is not blank, at once, until `views` ends. A wrong one gets an `error`."""
    for line in _lines(views):
        answers.write(json.dumps(_reply(agent, line, explain), ensure_ascii=False).encode() + b"\n")
        answers.flush()


def _reply(agent: BuiltInAgent, line: bytes, explain: bool) -> dict[str, Any]:
    if len(line) > MAX_REQUEST_BYTES:
        return {"error": TOO_LARGE}
    try:
        return answer(agent, line, explain)
    except ValueError as mistake:
        hint = "; send each view as one line of UTF-8" if "Invalid JSON" in str(mistake) else ""
        return {"error": f"{mistake}{hint}"}


def _lines(stream: BinaryIO) -> Iterator[bytes]:
    """Of a line past the limit, only enough to refuse it; the rest is skipped after the refusal."""
    while line := stream.readline(_LONGEST_LINE):
        text = line.removesuffix(b"\n").removesuffix(b"\r")
        if len(text) > MAX_REQUEST_BYTES or text.removeprefix(codecs.BOM_UTF8).strip():
            yield text
        while len(line) == _LONGEST_LINE and not line.endswith(b"\n"):
            line = stream.readline(_LONGEST_LINE)
