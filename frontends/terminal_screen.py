"""The table as coloured text."""

from collections.abc import Callable, Container, Iterable
from typing import Any, NamedTuple

from rich.console import Console
from rich.table import Table
from rich.text import Text

from ..engine.narration import card_in_words, counted, is_card, suit_word
from ..engine.rules.names import PLAYING_CARDS, UNO_CARDS
from ..engine.rules.options import Options
from ..engine.rules.sheet import sheet_as_text
from .table.scene import Scene, Seat
from .table.words import PERSON
from .terminal_input import spelling

_HOW_TO_TYPE = "Type {} or a move. Enter alone draws or ends your turn. Also: hint, rules, help, quit."
_SEAT_COLOURS = (
    *("yellow", "red", "magenta", "cyan", "blue", "green"),
    *("dark_orange", "medium_purple", "hot_pink", "dark_khaki"),
)
_SYMBOLS = str.maketrans(PLAYING_CARDS.suits, "♣♦♥♠")
_INKS = {"D": "red3", "H": "red3", "R": "red3", "Y": "dark_goldenrod", "G": "green4", "B": "blue3"}


class _Look(NamedTuple):
    """How a kind of pack is printed. A card's label can be typed as it stands."""

    label: Callable[[str, bool], str]
    """Of a card, and given whether the terminal has only ASCII."""
    between_cards: str
    examples: str


def _with_a_symbol(card: str, is_ascii: bool) -> str:
    rank, suit = card[0].replace("T", "10"), card[1]
    return "Joker" if rank == "X" else rank + (suit if is_ascii else suit.translate(_SYMBOLS))


def _in_words(card: str, is_ascii: bool) -> str:
    return card_in_words(card).removeprefix("a ")


_LOOKS = {
    PLAYING_CARDS: _Look(_with_a_symbol, " ", "a card (7h, 10s, qd), a suit (h, hearts)"),
    UNO_CARDS: _Look(_in_words, ", ", "a card (r7, red skip, y+2, wild, +4), a colour (g, green)"),
}


class Screen:
    def __init__(self, options: Options) -> None:
        self._options, self._look = options, _LOOKS[options.naming]
        self._console = Console(highlight=False, markup=False, emoji=False)

    @property
    def is_watched(self) -> bool:
        return self._console.is_interactive

    def read(self, prompt: str) -> str:
        return self._console.input(Text(prompt, "bold"))

    def say(self, words: str, style: str = "") -> None:
        self._console.print(words, style=style)

    def show_rules(self) -> None:
        self.say(sheet_as_text(self._options, self._console.width) + "\n", "dim")

    def show_help(self) -> None:
        self.show_rules()
        self.say(_HOW_TO_TYPE.format(self._look.examples))

    def show_deal(self, scene: Scene, hand_number: int) -> None:
        of_match = f" to {scene.target}, hand {hand_number}" if scene.target else ""
        self._console.line()
        self._console.rule(self._options.variant.title + of_match, style="green")
        self._console.print("The starter is", self._card(scene.pile[-1]))

    def show_event(self, event: dict[str, Any]) -> None:
        if event["seat"] is None:
            self.say(event["text"])
        else:
            name, _, deed = event["text"].partition(" ")
            self._console.print(_name(name, event["seat"]), deed)

    def show_table(self, scene: Scene) -> None:
        table = Table.grid(padding=(0, 2))
        for place, seat in enumerate(scene.seats):
            if place != PERSON:
                table.add_row(_name(seat.name, place), _notes(seat, scene))
        table.add_row("Pile", self._card(scene.pile[-1]) + f"  {', '.join(self._pile_notes(scene))}")
        table.add_row(_name("You", PERSON), _notes(scene.seats[PERSON], scene))
        table.add_row("", self._cards(scene.hand, dimmed=set(scene.hand) - set(scene.legal)))
        self._console.line()
        self._console.print(table)
        self.show_choices(scene)

    def show_choices(self, scene: Scene) -> None:
        choices = (
            self._card(move) if is_card(move) else Text(spelling(move), "bold") for move in scene.legal
        )
        self._console.print(scene.prompt, Text.assemble("[", Text(" | ").join(choices), "]"))

    def show_result(self, scene: Scene) -> None:
        result = scene.result
        assert result is not None
        scores = [seat.score for seat in scene.seats] if scene.target else None
        columns = {
            title: figures for title, figures in (("Count", result.counts), ("Score", scores)) if figures
        }
        table = Table("", "Cards left", *columns, box=None)
        for place, seat in enumerate(scene.seats):
            cards = self._cards(card for card, _ in result.cards_left[place])
            table.add_row(
                _name(seat.name, place), cards, *(str(figures[place]) for figures in columns.values())
            )
        self._console.line()
        self._console.print(Text(f"{result.title}.", "bold green"), result.text)
        self._console.print(table)

    def _pile_notes(self, scene: Scene) -> Iterable[str]:
        yield f"{suit_word(scene.suit)} in force"
        yield f"{scene.stock} in the stock"
        if scene.debt:
            yield f"a pick-up of {scene.debt}"
        if self._options.in_force.reverse and len(scene.seats) > 2:
            yield f"{scene.seats[scene.direction].name} follows you"

    def _cards(self, cards: Iterable[str], dimmed: Container[str] = ()) -> Text:
        return Text(self._look.between_cards).join(self._card(card, card in dimmed) for card in cards)

    def _card(self, card: str, is_dimmed: bool = False) -> Text:
        label, ink = self._look.label(card, self._console.options.ascii_only), _INKS.get(card[1], "grey0")
        return Text.assemble((label, f"{ink} on grey62" if is_dimmed else f"bold {ink} on grey100"))


def _name(name: str, seat: int) -> Text:
    return Text(name, f"bold {_SEAT_COLOURS[seat]}")


def _notes(seat: Seat, scene: Scene) -> str:
    notes = [counted(seat.held, "card")]
    if scene.target:
        notes.append(counted(seat.score, "point"))
    if seat.call:
        notes.append(f'called "{seat.call}"')
    return ", ".join(notes)
