"""Options that mean the same in every command."""

import functools
import inspect
import sys
from collections.abc import Callable
from dataclasses import dataclass
from typing import Annotated, Any

import typer

GameOption = Annotated[
    str | None,
    typer.Option(
        "--game", metavar="crazy_eights|black_jack|uno", help="[default: an agent's own, or crazy_eights]"
    ),
]
PlayersOption = Annotated[int, typer.Option("--players", metavar="N", help="Seats at the table.")]
SingleHandOption = Annotated[
    bool, typer.Option("--single-hand", help="One hand of Crazy Eights, not a match.")
]
MatchOption = Annotated[bool, typer.Option("--match", help="A match of UNO, not one hand.")]
CallsOption = Annotated[
    str | None, typer.Option("--calls", metavar="auto|manual", help="Black Jack's calls.  [default: auto]")
]
SeedOption = Annotated[int | None, typer.Option("--seed", metavar="N", help="Reproduces the run.")]
RulesOption = Annotated[
    str | None,
    typer.Option(
        "--rules",
        metavar="PRESET|FILE",
        help="House rules: a preset such as mau_mau, a TOML file, or standard.  [default: an agent's own]",
    ),
]
RuleOption = Annotated[
    list[str] | None,
    typer.Option(
        "--rule",
        metavar="KEY=VALUE",
        help="One house rule, such as skip=8,K. It overrides --rules. A repeated list adds up.",
    ),
]
NetworkOption = Annotated[
    str | None,
    typer.Option(metavar="FILE.py:NAME", help="A torch module of your own; or package.module:NAME; or mlp."),
]

Command = Callable[..., None]

AGENT_HELP = (
    "random, greedy, tips, ismcts, champion, master, hoarder or an .onnx file. A setting follows @, "
    "as in champion@easy, FILE.onnx@0.5 (a temperature) or master@800 (a search's budget)."
)
_LIST_SETTINGS = ("players", "length", "calls", "rules", "against")  # Of training.


def with_flags(**groups: Callable[..., Any]) -> Callable[[Command], Command]:
    """Give a command each group's fields as flags. It gets each group as one argument of that name."""

    def decorate(command: Command) -> Command:
        @functools.wraps(command)
        def run(**given: Any) -> None:
            for name, group in groups.items():
                given[name] = group(**{flag.name: given.pop(flag.name) for flag in _flags_of(group)})
            command(**given)

        flags = [flag for each in (command, *groups.values()) for flag in _flags_of(each)]
        vars(run)["__signature__"] = inspect.Signature(flags)
        return run

    return decorate


def _flags_of(function: Callable[..., Any]) -> list[inspect.Parameter]:
    return [
        each for each in inspect.signature(function).parameters.values() if each.kind != each.KEYWORD_ONLY
    ]


@dataclass(frozen=True)
class TableFlags:
    game: GameOption = None
    players: PlayersOption = 2
    single_hand: SingleHandOption = False
    match: MatchOption = False
    calls: CallsOption = None
    rules: RulesOption = None
    rule: RuleOption = None

    def table_for(self, *agents: object) -> dict[str, Any]:
        """Keyword arguments for `Game`. A file among the loaded `agents` brings what the flags leave out."""
        from ..agents.home_table import game_for, rules_for
        from ..engine.rules.variants import variant_of

        game = game_for(agents, game_name(self.game))
        table: dict[str, Any] = {"game": game, "players": self.players}
        if self.single_hand and self.match:
            raise ValueError("give --single-hand or --match, not both")
        if self.match or (self.single_hand and variant_of(game).is_scored):  # Any other game is one hand.
            table["match"] = self.match
        if self.calls is not None:
            table["calls"] = self.calls
        if (rules := house_rules(game, rules_for(agents, game, self.rules), self.rule)) is not None:
            table["rules"] = rules
        return table


def game_name(game: str | None) -> str | None:
    """The game as typed, with `black-jack` and `Crazy Eights` spelled our way."""
    return game and "_".join(game.lower().replace("-", " ").split())


def house_rules(game: str, rules: Any, rule: list[str] | None) -> dict[str, Any] | None:
    """The changes to `game` that some rules and `--rule` make together, as plain JSON."""
    from ..engine.rules.house import rules_of

    return None if rules is None and not rule else rules_of(game, rules, assigned("--rule", rule)).changes()


def assigned(flag: str, assignments: list[str] | None) -> dict[str, str]:
    """The values of a flag that takes NAME=VALUE. A repeated list adds up; otherwise the last counts."""
    values: dict[str, str] = {}
    for assignment in assignments or ():
        name, equals, value = assignment.partition("=")
        if not equals:
            raise ValueError(f"{flag} takes a name, = and a value, not {assignment!r}")
        name, value = "_".join(name.lower().replace("-", " ").split()), value.strip()
        values[name] = _repeated(flag, name, values[name], value) if name in values else value
    return values


def _repeated(flag: str, name: str, earlier: str, later: str) -> str:
    from ..engine.rules.house import LIST_KEYS
    from ..engine.rules.notation import is_list, joined

    if name in _LIST_SETTINGS:
        return f"{earlier},{later}"
    if name in LIST_KEYS and is_list(earlier) and is_list(later):
        return joined(earlier, later)
    if later != earlier:
        print(f"eights: warning: {flag} {name}={later} replaces {name}={earlier}", file=sys.stderr)
    return later
