"""The list of commands, and the one place where a mistake becomes a line on stderr."""

import importlib
import io
import sys
from collections.abc import Sequence

import typer

from .ctrl_c import INTERRUPTED, enforce_ctrl_c

COMMANDS = (
    "train",
    "export",
    "eval",
    "compare",
    "tournament",
    "exploit",
    "replay",
    "review",
    "bot",
    "serve",
    "play",
    "rules",
)
"""Each is the function `command` in the module of its name."""

app = typer.Typer(add_completion=False, pretty_exceptions_enable=False, rich_markup_mode=None)


@app.callback(invoke_without_command=True)
def _overview(context: typer.Context) -> None:
    """Train, evaluate and play agents for Crazy Eights, British Black Jack and UNO."""
    if context.invoked_subcommand is None:
        print(context.get_help())


for _name in COMMANDS:
    app.command(_name)(importlib.import_module(f".{_name}", __package__).command)


def main(arguments: Sequence[str] | None = None) -> int:
    """Run a command and return its exit status. With no `arguments`, the command is the whole process."""
    if arguments is None and sys.argv[1:2] != ["train"]:  # Training takes its time to save and export.
        enforce_ctrl_c()
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # As stderr does, for a name that it cannot spell.
    try:
        return app(arguments, prog_name="eights", standalone_mode=False) or 0
    except (KeyboardInterrupt, typer.Abort):
        return INTERRUPTED
    except (ValueError, OSError, ModuleNotFoundError, FloatingPointError) as error:
        return _report(str(error), status=1)
    except typer.TyperException as error:
        return _report(error.format_message(), status=2)


def _report(message: str, status: int) -> int:
    print("eights:", " ".join(message.split()), file=sys.stderr)
    return status
