"""The public half of a turn: what everyone sees of each move, and all that follows from it.

`turn.py` calls these as a hand is played, and a view's history calls them again to reach the same state.
None of them touches a hidden card.
"""

from ..compiling.bits import bit, has
from ..compiling.jit import hot_rule, rule, seldom
from .bags import add, minus, one_each, store, without_one
from .cards import CALL_CARDS, CALL_LAST_CARD, DRAW, NO_SUIT, OF_RANK, OF_SUIT, PASS, RANK, SILENT_MOVES, SUIT
from .evidence import add_unknown_card, forget, remove_card, rule_out
from .house import MATCHING, RESHUFFLE, SAME_RANK
from .table import GO_ON, KEPT_EVENTS, MAX_CARDS, MAX_SEATS, NOBODY, OPEN, Seat, Table, seat_after


@hot_rule
def openers(table: Table) -> int:
    """The cards that the seat to move can open with.

    `only_drawn` and `last_resort` may bar more, but nobody else sees whether they do.
    """
    rules = table.rules
    if table.debt:
        return answers_to_debt(table) & ~_barred_as_last(table)
    cards = _matching(table)
    if not rules.wild_on_wild and has(rules.wild, table.top):
        cards &= ~rules.wild
    return cards & ~_barred_as_last(table)


@hot_rule
def answers_to_debt(table: Table) -> int:
    rules = table.rules
    if rules.stacking == SAME_RANK:
        return rules.cancels | table.picks_up & OF_RANK[RANK[table.top]]
    if rules.stacking == MATCHING:
        return rules.cancels | table.picks_up & _matching(table)
    return table.answers


@hot_rule
def _matching(table: Table) -> int:
    return OF_SUIT[table.suit] | OF_RANK[RANK[table.top]] | table.rules.wild


@hot_rule
def before_last_resort(table: Table) -> int:
    """The cards that keep a player who holds one from opening with a `last_resort` card."""
    return OF_SUIT[table.suit] & table.deck.kinds & ~table.rules.last_resort


@hot_rule
def followers(table: Table) -> int:
    """The cards that can follow the one just laid."""
    cards = OF_RANK[RANK[table.top]] if table.rules.sets else 0
    if has(table.rules.cover, table.top):
        cards |= OF_SUIT[table.suit] | table.rules.wild
    return cards & ~_barred_as_last(table)


@hot_rule
def _barred_as_last(table: Table) -> int:
    return table.rules.cannot_finish if table.rules.cannot_finish and table.seats[table.turn].held == 1 else 0


@hot_rule
def begin_turn(table: Table, seat: int) -> None:
    table.turn = seat
    table.phase = OPEN
    table.skips = table.drawn = 0


@hot_rule
def hand_over(table: Table) -> None:
    """Begin the turn of the next seat that does not miss its go."""
    begin_turn(table, seat_after(table, table.turn, 1 + table.skips, table.direction))


@rule
def see_deal(player: Seat, cards: int) -> None:
    player.held = cards
    player.named_suit = player.left_suit = NO_SUIT
    player.said_last_card = player.said_cards = False
    forget(player.known, cards)
    forget(player.suspected, cards)


@rule
def see_starter(table: Table, card: int) -> None:
    table.starter = table.top = card
    table.suit = max(SUIT[card], 0)
    store(table.discards, one_each(0))
    table.debt = table.run = table.passes = table.events = 0
    table.direction = 1
    table.laid_by = NOBODY


@rule
def see_starter_act(table: Table) -> None:
    """As if the seat before the leader had laid the starter, and closed a turn."""
    begin_turn(table, seat_after(table, table.lead, 1, -1))
    _use_powers(table, table.top)
    hand_over(table)


@hot_rule
def see_event(table: Table, seat: int, move: int, took: int) -> None:
    """Add a move or a penalty to the history, unless it is silent."""
    if move not in SILENT_MOVES:
        event = table.history[table.events & KEPT_EVENTS - 1]
        event.seat, event.move, event.took = seat, move, took
        table.events += 1


@hot_rule
def see_card(table: Table, card: int) -> None:
    player = table.seats[table.turn]
    player.held -= 1
    remove_card(player.known, card, player.held)
    if table.rules.draw_by_choice:
        remove_card(player.suspected, card, player.held)
    leaves_suit = (SUIT[card] != table.suit) | has(table.rules.wild, card)  # `or` would be a branch.
    player.left_suit = table.suit if leaves_suit else player.left_suit
    in_a_row = table.laid_by == table.turn and RANK[card] == RANK[table.top]
    table.run = min(table.run + 1, 4) if in_a_row else 1
    table.laid_by = table.turn

    add(table.discards, table.top)
    table.top = card
    if SUIT[card] != NO_SUIT:
        table.suit = SUIT[card]
    table.phase = GO_ON
    table.passes = 0
    _use_powers(table, card)


@hot_rule
def _use_powers(table: Table, card: int) -> None:
    rules = table.rules
    table.debt += rules.pick_up[card]
    if has(rules.cancels, card):
        table.debt = 0
    if has(table.skipping, card):
        table.skips = min(table.skips + 1, table.players - 1)
    if has(rules.reverse, card):
        table.direction = -table.direction


@hot_rule
def see_suit(table: Table, suit: int) -> None:
    table.suit = table.seats[table.turn].named_suit = suit


@hot_rule
def learn_from_card(table: Table, card: int) -> None:
    """The seat to move is about to lay it. That proves something only if it opens as a last resort."""
    if has(table.rules.last_resort, card) and table.phase == OPEN and not table.debt:
        _rule_out_at(table.seats[table.turn], before_last_resort(table))


@rule
def _rule_out_at(player: Seat, cards: int) -> None:
    seldom()
    rule_out(player.known, cards)
    rule_out(player.suspected, cards)


@hot_rule
def learn_from_draw(table: Table) -> None:
    """The seat to move draws or passes. That proves something only if it had no choice."""
    player = table.seats[table.turn]
    if has(table.rules.cover, table.top) and table.laid_by == table.turn:
        return
    lacks = openers(table)
    if table.rules.only_drawn and player.held - table.drawn == 1:
        # Older cards are known only by the turn's first draw, when this one was the player's last.
        lacks &= ~table.rules.cannot_finish
    if table.rules.last_resort and not table.debt and before_last_resort(table) & ~lacks:
        lacks &= ~table.rules.last_resort  # A card of the suit that could not be laid may have barred them.
    if table.rules.draw_by_choice:
        rule_out(player.suspected, lacks)
        return
    rule_out(player.known, lacks)
    if player.named_suit == table.suit and not table.debt:
        player.named_suit = NO_SUIT


@hot_rule
def see_draw_or_pass(table: Table, move: int) -> bool:
    """Return whether it ends the turn."""
    is_free = table.phase == OPEN and not table.debt
    opens_again = table.rules.turn_after_pick_up and table.phase == OPEN and not is_free
    is_idle = is_free and move == PASS and not table.drawn
    table.passes = min(table.passes + 1, MAX_SEATS) if is_idle else 0
    table.debt = 0
    if is_free and move == DRAW:
        table.drawn = min(table.drawn + 1, MAX_CARDS)
        return not table.rules.lay_after_draw
    return not opens_again


@hot_rule
def see_take(table: Table) -> None:
    player = table.seats[table.turn]
    player.held += 1
    player.said_last_card = False
    add_unknown_card(player.known)
    if table.rules.draw_by_choice:
        add_unknown_card(player.suspected)
    table.stock_size -= 1
    table.laid_by = NOBODY


@hot_rule
def is_time_to_reshuffle(table: Table) -> bool:
    return table.stock_size == 0 and table.discards.kinds != 0 and table.rules.empty_stock == RESHUFFLE


@rule
def see_reshuffle(table: Table, cards: int) -> None:
    """The discards become a stock of so many `cards`. Nobody holds a card with no copy elsewhere."""
    elsewhere = without_one(minus(table.deck, table.discards), bit(table.top))
    for seat in range(table.players):
        _rule_out_at(table.seats[seat], table.discards.kinds & ~elsewhere.kinds)
    table.stock_size = cards
    store(table.discards, one_each(0))


@rule
def see_call(player: Seat, call: int) -> None:
    player.said_last_card |= call == CALL_LAST_CARD
    player.said_cards = call == CALL_CARDS
