"""`eights rules`."""

import shutil

from .options import (
    CallsOption,
    GameOption,
    PlayersOption,
    RuleOption,
    RulesOption,
    SingleHandOption,
    table_options,
)


def command(
    game: GameOption = None,
    rules: RulesOption = None,
    rule: RuleOption = None,
    players: PlayersOption = 2,
    single_hand: SingleHandOption = False,
    calls: CallsOption = None,
) -> None:
    """Print a table's rules in words."""
    from ..engine.rules.options import Options
    from ..engine.rules.sheet import sheet_as_text

    options = Options(**table_options(game, players, single_hand, calls, rules, rule))
    width = shutil.get_terminal_size(fallback=(1000, 0)).columns  # A file gets a sentence a line.
    print(sheet_as_text(options, width))
