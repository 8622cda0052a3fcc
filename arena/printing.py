"""The arena's findings as text, for a terminal or a notebook."""

from typing import Any


class Printed:
    """A notebook shows it as `print` does, and not as its fields."""

    def _repr_pretty_(self, printer: Any, _is_cycle: bool) -> None:
        printer.text(str(self))


def printable(text: str) -> str:
    """`text` with nothing left in it that a terminal would obey."""
    return "".join(letter if letter.isprintable() else ascii(letter)[1:-1] for letter in text)
