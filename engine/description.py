"""A view in plain words, for a person or a language model."""

from collections.abc import Iterator
from typing import Any

from .compiling.bits import has, set_of
from .knowledge.layout import NO_DEBT, NO_DIRECTION, NO_DISCARDS, NO_STOCK
from .knowledge.replay import table_of
from .knowledge.view import View, parse_view
from .narration import YOU, counted, does, event_in_words, move_in_words, powers_in_words
from .rules.cards import DRAW, SUIT, SUIT_MOVES
from .rules.sheet import Limits, sheet_as_text
from .rules.table import CALL, GO_ON
from .validation import checked_flag

_UNWRAPPED = 10_000  # Columns, so that each sentence has a line.


def describe(view: Any, sheet: bool = True) -> str:
    """The position in plain words: the rule sheet, the history, the table, the hand and the legal moves.

    `view` is a dict or JSON text, and the words tell nothing that it does not. Each legal move is listed
    under its name in the view, which is what a player should answer. With `sheet=False` the rules are left
    out, for a reader who has them already. A `ValueError` names the field at fault in a bad view.
    """
    checked = parse_view(view)
    table, options = table_of(checked).array[0], checked.whole_options
    names = [YOU if seat == checked.seat else f"Seat {seat}" for seat in range(checked.players)]
    naming = checked.naming
    sections = {
        "This hand so far": _history(checked, names),
        "The table": _table(checked, table, names),
        "Your hand": (f"{naming.moves[card]}: {naming.card_in_words(card)}" for card in sorted(checked.hand)),
        "Your turn": _turn(checked, table),
        "Your legal moves": _legal_moves(checked, int(table["debt"])),
    }

    if checked_flag("sheet", sheet):
        heading = sheet_as_text(options, _UNWRAPPED, Limits(checked.target or options.target, None))
    else:
        heading = options.variant.title
    listed = {title: [f"- {line}" for line in lines] for title, lines in sections.items()}
    return "\n\n".join([heading, *("\n".join([title, *lines]) for title, lines in listed.items() if lines)])


def _history(view: View, names: list[str]) -> Iterator[str]:
    rules = view.options.in_force
    if view.starter is not None:
        yield f"The pile begins with {view.naming.card_in_words(view.starter)}."
    for event in view.history or ():
        yield f"{event_in_words(event.model_dump(context={'naming': view.naming}), names, rules)}."


def _table(view: View, table: Any, names: list[str]) -> Iterator[str]:
    missing = int(table["missing"])
    yield f"You are in seat {view.seat}."
    scores = view.scores if view.whole_options.match else None
    for seat, name in enumerate(names):
        score = f", with a score of {scores[seat]}" if scores else ""
        yield f"{does(name, 'hold')} {counted(view.hand_sizes[seat], 'card')}{score}."
    if scores:
        yield f"The match is to {view.target} points."
    if view.players > 2 and not has(missing, NO_DIRECTION):
        step = int(table["direction"])
        rivals = ((view.seat + step * place) % view.players for place in range(1, view.players))
        order = ", ".join(f"seat {seat}" for seat in rivals if view.hand_sizes[seat] or not view.legal)
        yield f"After you, the order of play is {order}."

    if not has(missing, NO_STOCK):
        yield f"The stock has {counted(int(table['stock_size']), 'card')}."
    if table["discards"]["kinds"] and not has(missing, NO_DISCARDS):
        yield f"Under the top card lie {' '.join(view.naming.copies_in(table['discards']))}."
    yield f"The top card is {view.naming.card_in_words(view.top)}."
    if view.suit != SUIT[view.top] and not set_of(view.spellings) & SUIT_MOVES:
        yield f"The {view.naming.suit_noun} to be followed is {view.naming.suit_words[view.suit]}."
    if table["debt"] and not has(missing, NO_DEBT):
        yield f"A pick-up of {counted(int(table['debt']), 'card')} is pending."


def _turn(view: View, table: Any) -> Iterator[str]:
    if not view.legal:
        yield "You have no move to make now."
    elif table["phase"] == CALL:
        yield "You have laid your cards, and may make a call."
    elif table["phase"] == GO_ON:
        yield "You laid the top card, and your turn is not over."
    elif table["drawn"]:
        yield f"You have drawn {counted(int(table['drawn']), 'card')} in this turn."


def _legal_moves(view: View, debt: int) -> Iterator[str]:
    rules = view.options.in_force
    for move, spelling in view.spellings.items():
        name = view.naming.moves[move]
        words = f"take the pick-up of {debt}" if move == DRAW and debt else move_in_words(name)
        powers = ", ".join(powers_in_words(move, rules, view.players)) if move in view.hand else ""
        yield f"{spelling.strip()}: {words}" + (f" ({powers})" if powers else "")
