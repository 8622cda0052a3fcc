"""`eights rules`."""

import shutil

from .options import TableFlags, with_flags


@with_flags(table=TableFlags)
def command(*, table: TableFlags) -> None:
    """Print a table's rules in words."""
    from ..engine.rules.options import Options
    from ..engine.rules.sheet import sheet_as_text

    width = shutil.get_terminal_size(fallback=(1000, 0)).columns  # A file gets a sentence a line.
    print(sheet_as_text(Options(**table.table_for()), width))
