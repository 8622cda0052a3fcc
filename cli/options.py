"""Options that mean the same in every command."""

import functools
import inspect
import sys
from collections.abc import Callable
from typing import Annotated, Any

import typer

GameOption = Annotated[
    str | None,
    typer.Option("--game", metavar="crazy_eights|black_jack", help="Which game.  [default: crazy_eights]"),
]
PlayersOption = Annotated[int, typer.Option("--players", metavar="N", help="Seats at the table.")]
SingleHandOption = Annotated[
    bool, typer.Option("--single-hand", help="One hand of Crazy Eights, instead of a match.")
]
CallsOption = Annotated[
    str | None, typer.Option("--calls", metavar="auto|manual", help="Black Jack's calls.  [default: auto]")
]
SeedOption = Annotated[int | None, typer.Option("--seed", metavar="N", help="Reproduces the run.")]
RulesOption = Annotated[
    str | None,
    typer.Option(
        "--rules", metavar="PRESET|FILE", help="House rules: a preset such as mau_mau, or a TOML file."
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


def with_flags(*groups: Callable[..., dict[str, Any]]) -> Callable[[Command], Command]:
    """Give a command each group's parameters as flags. What the groups return becomes its `**options`."""

    def decorate(command: Command) -> Command:
        @functools.wraps(command)
        def run(**given: Any) -> None:
            for group in groups:
                given |= group(**{flag.name: given.pop(flag.name) for flag in _flags_of(group)})
            command(**given)

        flags = [flag for each in (command, *groups) for flag in _flags_of(each)]
        vars(run)["__signature__"] = inspect.Signature(flags)
        return run

    return decorate


def _flags_of(function: Callable[..., Any]) -> list[inspect.Parameter]:
    return [each for each in inspect.signature(function).parameters.values() if each.kind != each.VAR_KEYWORD]


def game_name(game: str | None) -> str:
    """The game as typed, with `black-jack` and `Crazy Eights` spelled our way."""
    return "crazy_eights" if game is None else "_".join(game.lower().replace("-", " ").split())


def table_options(
    game: GameOption = None,
    players: PlayersOption = 2,
    single_hand: SingleHandOption = False,
    calls: CallsOption = None,
    rules: RulesOption = None,
    rule: RuleOption = None,
) -> dict[str, Any]:
    """Keyword arguments for `Game`, `Batch` or `evaluate`, which check them."""
    options: dict[str, Any] = {"game": game_name(game), "players": players}
    if single_hand and options["game"] != "black_jack":  # Black Jack is one hand anyway.
        options["match"] = False
    if calls is not None:
        options["calls"] = calls
    if rules is not None or rule:
        options["rules"] = house_rules(options["game"], rules, rule)
    return options


def house_rules(game: str, rules: str | None, rule: list[str] | None) -> dict[str, Any]:
    """The changes to `game` that `--rules` and `--rule` make together, as plain JSON."""
    from ..engine.rules.house import rules_of
    from ..engine.rules.variants import GAMES
    from ..engine.validation import one_of

    return rules_of(one_of("game", game, GAMES), rules, assigned("--rule", rule)).changes()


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
