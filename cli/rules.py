"""`eights rules`."""

import shutil
from typing import Any

from .options import table_options, with_flags


@with_flags(table_options)
def command(**table: Any) -> None:
    """Print a table's rules in words."""
    from ..engine.rules.options import Options
    from ..engine.rules.sheet import sheet_as_text

    width = shutil.get_terminal_size(fallback=(1000, 0)).columns  # A file gets a sentence a line.
    print(sheet_as_text(Options(**table), width))
