"""`eights rules`."""

import shutil
import textwrap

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
    from ..engine.rules.sheet import TITLES, rule_sheet

    options = Options(**table_options(game, players, single_hand, calls, rules, rule))
    print(TITLES[options.game] + ("" if options.rules is None else ", with house rules"))
    width = shutil.get_terminal_size(fallback=(1000, 0)).columns  # A file gets a sentence a line.
    for heading, sentences in rule_sheet(options):
        print(f"\n{heading}")
        for sentence in sentences:
            print(textwrap.fill(sentence, width, initial_indent="- ", subsequent_indent="  "))
