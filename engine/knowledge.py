"""What everyone at the table sees, and what follows from it.

The rules call these as a hand is played, and a view's history calls them again to rebuild the same
knowledge. None of them touches a hidden card.
"""

from .bits import bit, has
from .cards import CALL_CARDS, CALL_LAST_CARD, JACKS, NO_SUIT, OF_RANK, OF_SUIT, RANK, SUIT, TWOS
from .jit import hot_rule, rule
from .table import MAX_GROUPS, NOBODY, Seat, Table


@hot_rule
def openers(table: Table) -> int:
    """The cards that can open a turn."""
    if table.debt:
        return TWOS | JACKS
    return OF_SUIT[table.suit] | OF_RANK[RANK[table.top]] | table.wilds


@rule
def see_deal(player: Seat, cards: int) -> None:
    player.held = cards
    player.named_suit = player.left_suit = NO_SUIT
    player.said_last_card = player.said_cards = False
    forget(player)


@rule
def see_starter(table: Table, card: int) -> None:
    table.starter = table.top = card
    table.suit = max(SUIT[card], 0)
    table.discards = table.debt = table.run = 0
    table.laid_by = NOBODY


@hot_rule
def see_card(table: Table, seat: int, card: int) -> None:
    player = table.seats[seat]
    player.held -= 1
    _leave_group(player, card)
    if SUIT[card] != table.suit or has(table.wilds, card):
        player.left_suit = table.suit
    table.run = min(table.run + 1, 4) if table.laid_by == seat and RANK[card] == RANK[table.top] else 1
    table.laid_by = seat
    table.discards |= bit(table.top)
    table.top = card
    if SUIT[card] != NO_SUIT:
        table.suit = SUIT[card]


@hot_rule
def see_suit(table: Table, seat: int, suit: int) -> None:
    table.suit = table.seats[seat].named_suit = suit


@hot_rule
def see_stuck(table: Table, seat: int) -> None:
    """Nobody opens with a draw by choice, so this seat holds no card that could open."""
    player = table.seats[seat]
    _rule_out(player, openers(table))
    if player.named_suit == table.suit and not table.debt:
        player.named_suit = NO_SUIT


@hot_rule
def see_take(table: Table, seat: int) -> None:
    player = table.seats[seat]
    player.held += 1
    player.said_last_card = False
    table.stock_size -= 1
    table.laid_by = NOBODY
    if player.groups == 0 or player.group_lacks[player.groups - 1]:
        if player.groups == MAX_GROUPS:
            player.group_size[1] += player.group_size[0]
            _drop_group(player, 0)
        player.group_lacks[player.groups] = player.group_size[player.groups] = 0
        player.groups += 1
    player.group_size[player.groups - 1] += 1


@rule
def see_restock(table: Table, cards: int) -> None:
    """The discards become a stock of so many `cards`. Nobody holds any of them yet."""
    for seat in range(table.players):
        _rule_out(table.seats[seat], table.discards)
    table.stock_size = cards
    table.discards = 0


@rule
def see_call(player: Seat, call: int) -> None:
    player.said_last_card |= call == CALL_LAST_CARD
    player.said_cards = call == CALL_CARDS


@hot_rule
def forget(player: Seat) -> None:
    """Know nothing of this hand but its size."""
    player.groups = 1 if player.held > 0 else 0
    player.group_size[0] = player.held
    player.group_lacks[0] = 0


@hot_rule
def _rule_out(player: Seat, cards: int) -> None:
    kept = 0
    for group in range(player.groups):
        lacks = player.group_lacks[group] | cards
        if kept and lacks == player.group_lacks[kept - 1]:
            player.group_size[kept - 1] += player.group_size[group]
        else:
            player.group_lacks[kept] = lacks
            player.group_size[kept] = player.group_size[group]
            kept += 1
    player.groups = kept


@hot_rule
def _leave_group(player: Seat, card: int) -> None:
    # Whichever group the card really came from, charging the oldest that allows it keeps every claim true.
    for group in range(player.groups):
        if not has(player.group_lacks[group], card):
            player.group_size[group] -= 1
            if player.group_size[group] == 0:
                _drop_group(player, group)
            return
    forget(player)  # Only house rules get here.


@hot_rule
def _drop_group(player: Seat, dropped: int) -> None:
    player.groups -= 1
    for group in range(dropped, player.groups):
        player.group_lacks[group] = player.group_lacks[group + 1]
        player.group_size[group] = player.group_size[group + 1]
