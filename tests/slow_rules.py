"""A second model of the rules, slow and obvious, with lists of names for cards.

It was written from the rules as told in words, and shares no code with the engine. Having no dice of its own,
it is told how each hand was dealt and which cards a player received, and checks that they could have been.
"""

from collections import Counter
from types import SimpleNamespace

RANKS, SUITS = "A23456789TJQK", "CDHS"
FACES, COLOURS = "0123456789SRD", "RYGB"
SUIT_MOVES = [f"suit:{suit}" for suit in SUITS]
CARD_LISTS = ("wild", "names_suit", "cancels", "skip", "reverse", "cover", "cannot_finish", "last_resort")

REFUSED = object()
# Each key, with its value in Crazy Eights, in Black Jack and in UNO.
_KEYS = {
    "pack": (52, 52, REFUSED),
    "packs": (1, 1, REFUSED),
    "jokers": (0, 2, REFUSED),
    "deal": (None, 7, 7),
    "draw_limit": (None, 1, 1),
    "draw_by_choice": (False, False, True),
    "lay_after_draw": (True, False, True),
    "empty_stock": ("reshuffle", "reshuffle", "reshuffle"),
    "sets": (False, True, False),
    "wild": (["8"], [], []),
    "names_suit": (["8"], ["A"], []),
    "pick_up": ({}, {"2": 2, "JC": 7, "JS": 7}, {"D": 2, "W4": 4}),
    "stacking": (True, True, False),
    "cancels": ([], ["JD", "JH"], []),
    "skip": ([], ["8"], ["S"]),
    "reverse": ([], ["K"], ["R"]),
    "cover": ([], ["Q"], []),
    "starter_acts": (False, False, True),
    "turn_after_pick_up": (False, False, False),
    "wild_on_wild": (True, True, True),
    "only_drawn": (False, False, True),
    "cannot_finish": ([], [], []),
    "last_resort": ([], [], ["W4"]),
    "reverse_skips": (False, False, True),
    "points": ({}, REFUSED, {}),
    "target": (None, REFUSED, 500),
}
GAMES = {
    game: {key: values[column] for key, values in _KEYS.items()}
    for column, game in enumerate(["crazy_eights", "black_jack", "uno"])
}
POINTS = {
    "crazy_eights": {rank: int(rank) for rank in "2345679"}
    | {"X": 50, "8": 50, "K": 10, "Q": 10, "J": 10, "T": 10, "A": 1},
    "black_jack": {},
    "uno": {face: int(face) for face in "0123456789"} | {"S": 20, "R": 20, "D": 20, "W": 50},
}
PRESETS = {
    "draw_one": {"draw_limit": 1, "draw_by_choice": True},
    "draw_three": {"draw_limit": 3},
    "free_draw": {"draw_by_choice": True},
    "action_cards": {"draw_limit": 1, "pick_up": {"2": 2}, "skip": ["Q"], "reverse": ["A"]},
    "open_spiel": {"draw_limit": 5, "draw_by_choice": True, "empty_stock": "pass"},
    "mau_mau": {"pack": 32, "deal": 5, "draw_limit": 1, "draw_by_choice": True}
    | {"wild": ["J"], "names_suit": ["J"], "pick_up": {"7": 2}, "skip": ["8"]}
    | {"points": {"J": 20, "A": 10, "8": 8}},
    "switch": {"deal": 7, "draw_limit": 1, "draw_by_choice": True, "lay_after_draw": False, "sets": True}
    | {"wild": ["A"], "names_suit": ["A"], "pick_up": {"2": 2, "KC": 5, "KS": 5}}
    | {"cancels": ["KD", "KH"], "skip": ["8"], "reverse": ["J"], "points": {"A": 50, "8": 8}},
    "tiny": {"pack": ["2", "3", "8S"], "deal": 3, "empty_stock": "pass"},
}
PACKS = {52: list(RANKS), 36: list("A6789TJQK"), 32: list("A789TJQK")}
UNO_PACK = [face + colour for colour in COLOURS for face in FACES + FACES[1:]] + ["WW", "W4"] * 4


def rank(card):
    return card[0]  # Both Jokers are of rank X, and both of UNO's wild cards of rank W.


def is_joker(card):
    return rank(card) in "XW"


def without(cards, removed):
    """One copy goes for each that is removed."""
    return list((Counter(cards) - Counter(removed)).elements())


def cards_of(pack):
    named = PACKS[pack] if isinstance(pack, int) else pack
    return [rank + suit for suit in SUITS for rank in RANKS if rank in named or rank + suit in named]


def by_card(amounts, cards):
    """For those of the cards that are named. A single card overrides its rank."""
    return {card: amounts[name] for card in cards for name in (rank(card), card) if name in amounts}


def spelled_out(game, players, changes):
    """The game's rules with these changes, or a preset's, and every list given card by card."""
    changes = {"preset": changes} if isinstance(changes, str) else changes or {}
    layers = [GAMES[game], PRESETS.get(changes.get("preset"), {}), changes]
    rules = SimpleNamespace(**layers[0] | layers[1] | layers[2])
    if game == "uno":
        rules.suits, rules.pack, rules.deck = COLOURS, UNO_PACK, UNO_PACK
    else:
        rules.suits, rules.pack = SUITS, cards_of(rules.pack)
        rules.deck = (rules.pack + ["X1", "X2"][: rules.jokers]) * rules.packs
    rules.deal = rules.deal or (7 if players == 2 else 5)
    for key in CARD_LISTS:
        named = getattr(rules, key)
        setattr(rules, key, {card for card in rules.deck if card in named or rank(card) in named})
    rules.wild.update(filter(is_joker, rules.deck))
    rules.names_suit.update(filter(is_joker, rules.deck))
    rules.pick_up = by_card(rules.pick_up, rules.deck)
    rules.points = by_card(POINTS[game], rules.deck)
    for layer in layers[1:]:
        rules.points |= by_card(layer.get("points", {}), rules.deck)
    return rules


def keys_at_fault(game, players, changes):
    """Of changes whose values are each of the right kind. Empty if they can be played."""
    rules = spelled_out(game, players, changes)
    in_pack = {*rules.deck, *map(rank, rules.deck)}
    listed = changes["pack"] if isinstance(changes.get("pack"), list) else []
    faults = {
        ("pack",): len(rules.pack) < 6,
        ("pack", "packs"): any(len(name) == 2 and listed.count(name) > 1 for name in listed),
        ("deal",): len(rules.deck) - players * rules.deal < 2,
        ("wild",): 2 * sum(card in rules.wild for card in rules.deck) > len(rules.deck),
        ("lay_after_draw", "draw_limit"): not rules.lay_after_draw and rules.draw_limit != 1,
        ("pick_up", "cancels"): rules.cancels & set(rules.pick_up),
        ("points",): "points" in changes and not any(rules.points.values()),
    }
    faults |= {
        ("cover", key): rules.cover & set(getattr(rules, key)) for key in ("pick_up", "cancels", "names_suit")
    }
    faults |= {
        (key, "pack"): set(changes.get(key, ())) - in_pack for key in (*CARD_LISTS, "pick_up", "points")
    }
    faults |= {(key,): True for key in changes if GAMES[game].get(key) is REFUSED}
    return [keys for keys, found in faults.items() if found]


class SlowTable:
    """`met` collects the rare turns of events that the table has been through."""

    def __init__(self, game, players, max_moves=2000, match=None, calls=None, rules=None):
        self.players, self.max_moves, self.rules = players, max_moves, spelled_out(game, players, rules)
        self.has_points, self.manual = game != "black_jack", calls == "manual"
        is_match = game == "crazy_eights" if match is None else match
        self.target = (self.rules.target or 50 * players) if is_match else None
        self.scores = [0] * players
        self.over, self.winner, self.last_hand = False, None, None
        self.met = set()

    def lay_out(self, hands, top, lead, discards=()):
        self.hands, self.discards = [list(hand) for hand in hands], list(discards)
        self.starter = self.top = top
        self.suit = top[1]
        self.stock = without(self.rules.deck, [top, *discards, *(card for hand in hands for card in hand)])
        self.lead = self.turn = lead
        self.direction, self.debt, self.moves, self.passes, self.history = 1, 0, 0, 0, []
        self.said_last_card, self.said_cards = set(), set()
        self.hand_is_over = False
        self.reshuffle()
        self.begin_turn()

    def deal(self, hands, starter, lead):
        self.lay_out(hands, starter, lead)
        if self.rules.starter_acts:
            self.turn = (lead - 1) % self.players
            self.use_powers(starter)
            self.hand_over()
            if self.debt or self.turn != lead:
                self.met.add("a starter that acts")

    def begin_turn(self):
        self.phase, self.laid, self.drawn, self.latest = "open", [], 0, None

    @property
    def hand(self):
        return self.hands[self.turn]

    @property
    def skips(self):
        return min(sum(map(self.is_skip, self.laid)), self.players - 1)

    def is_skip(self, card):
        reverse_skips = self.rules.reverse_skips and self.players == 2
        return card in self.rules.skip or (reverse_skips and card in self.rules.reverse)

    def every_card(self):
        return [self.top, *self.discards, *self.stock, *(card for hand in self.hands for card in hand)]

    def legal(self):
        if self.hand_is_over:
            return []
        if self.phase == "call":
            return ["call:last_card" if len(self.hand) == 1 else "call:cards", "call:none"]
        if self.phase == "go_on":
            return self.unbarred(filter(self.follows, self.hand)) + self.closing_moves()
        cards = self.unbarred(filter(self.opens, self.hand))
        if cards and not self.rules.draw_by_choice:
            return cards
        below_limit = self.rules.draw_limit is None or self.drawn < self.rules.draw_limit
        return [*cards, "draw" if self.stock and below_limit else "pass"]

    def unbarred(self, cards):
        bars = {card: self.bar_on(card) for card in cards}
        self.met.update(filter(None, bars.values()))
        return [card for card, bar in bars.items() if not bar]

    def bar_on(self, card):
        if self.hand == [card] and card in self.rules.cannot_finish:
            return f"a last card barred in {self.phase}"
        if self.phase == "go_on" or self.debt:
            return None
        if not self.rules.wild_on_wild and {card, self.top} <= self.rules.wild:
            return "a wild card barred"
        if self.rules.only_drawn and self.latest not in (None, card):
            return "an older card barred"
        others = [held for held in self.hand if held not in self.rules.last_resort]
        if card in self.rules.last_resort and any(held[1] == self.suit for held in others):
            return "a last resort barred"
        return None

    def opens(self, card):
        if self.debt:
            return card in self.rules.cancels or (card in self.rules.pick_up and self.stacks(card))
        return self.matches(card)

    def matches(self, card):
        return card in self.rules.wild or card[1] == self.suit or rank(card) == rank(self.top)

    def stacks(self, card):
        by_value = {"same_rank": rank(card) == rank(self.top), "matching": self.matches(card)}
        if self.rules.stacking not in by_value:
            return self.rules.stacking
        stacks = by_value[self.rules.stacking]
        self.met.add(f"{'an answer' if stacks else 'no answer'} under {self.rules.stacking}")
        return stacks

    def follows(self, card):
        covers = self.top in self.rules.cover and (card[1] == self.top[1] or card in self.rules.wild)
        return covers or (self.rules.sets and rank(card) == rank(self.top))

    def closing_moves(self):
        if self.top in self.rules.cover:
            return ["draw" if self.stock else "pass"]
        return [f"suit:{suit}" for suit in self.rules.suits] if self.top in self.rules.names_suit else ["end"]

    def play(self, move, hand_after):
        """`hand_after` is what the mover holds after the move. It decides which cards are taken."""
        assert move in self.legal()
        self.hand_after = hand_after
        self.moves += 1
        is_idle = move == "pass" and self.phase == "open" and not self.debt and not self.drawn
        self.passes = self.passes + 1 if is_idle else 0

        if self.phase == "call":
            self.call(move)
        elif move in self.rules.deck:
            self.lay(move)
        elif self.phase == "open":
            self.draw_or_pass(move)
        else:
            self.close(move)

        if self.passes == (1 if self.rules.empty_stock == "end" else self.players):
            self.met.add(f"blocked under {self.rules.empty_stock}")
            self.block()
        elif self.moves == self.max_moves and not self.hand_is_over:
            self.block()

    def draw_or_pass(self, move):
        had_debt, self.debt = self.debt, 0
        if move == "draw":
            self.announce(move, took=self.take(had_debt or 1))
            self.drawn, self.latest = self.drawn + 1, self.hand[-1]
            if self.rules.only_drawn and not had_debt and self.hand.count(self.latest) > 1:
                self.met.add("a second copy drawn")
        else:
            self.announce(move)
            self.met.add(
                "a pass under a debt" if had_debt else "a pass after a draw" if self.drawn else "an idle pass"
            )
        if had_debt and self.rules.turn_after_pick_up:
            self.met.add(f"a turn after a pick-up's {move}")
            self.begin_turn()
        elif had_debt or move == "pass" or not self.rules.lay_after_draw:
            self.end_turn()

    def lay(self, card):
        self.announce(card)
        self.hand.remove(card)
        self.discards.append(self.top)
        self.top = card
        if not is_joker(card):
            self.suit = card[1]
        self.reshuffle()
        self.phase = "go_on"
        if is_joker(card) and card in self.rules.pick_up and self.debt:
            self.met.add("a Joker added to a debt")
        self.use_powers(card)

        if not self.hand and card not in self.rules.cover:
            if self.manual and len(self.laid) == 1 and self.turn not in self.said_last_card:
                self.announce("penalty", took=self.take(2))
                self.met.add("a forgotten call" if self.hand else "out after a penalty")
            if not self.hand:
                self.end_hand(self.turn)
        if self.legal() == ["end"]:
            self.end_turn()

    def use_powers(self, card):
        self.laid.append(card)
        self.debt = 0 if card in self.rules.cancels else self.debt + self.rules.pick_up.get(card, 0)
        if card in self.rules.reverse:
            self.direction *= -1
        if self.is_skip(card) and card not in self.rules.skip:
            self.met.add("a reverse that skips")

    def close(self, move):
        if move == "draw":
            self.announce(move, took=self.take(1))
        elif move != "end":
            self.announce(move)
        if move.startswith("suit:"):
            self.suit = move[-1]
        if self.hand:
            self.end_turn()
        else:
            self.met.add("out after a cover's pass")
            self.end_hand(self.turn)

    def end_turn(self):
        if self.turn in self.said_cards:
            self.said_cards.remove(self.turn)
            self.announce("penalty", took=self.take(2))
            self.met.add("a broken promise")
        if self.manual and self.laid:
            self.phase = "call"
        else:
            self.hand_over()

    def call(self, move):
        if move != "call:none":
            self.announce(move)
            (self.said_last_card if move == "call:last_card" else self.said_cards).add(self.turn)
        self.hand_over()

    def hand_over(self):
        self.turn = (self.turn + (1 + self.skips) * self.direction) % self.players
        self.begin_turn()

    def announce(self, move, **more):
        self.history.append({"seat": self.turn, "move": move, **more})

    def take(self, cards):
        taken = 0
        while taken < cards and self.stock:
            received = [card for card in without(self.hand_after, self.hand) if card in self.stock]
            assert received, "the player is owed a card from the stock"
            self.stock.remove(received[0])
            self.hand.append(received[0])
            self.said_last_card.discard(self.turn)
            self.reshuffle()
            taken += 1
        return taken

    def reshuffle(self):
        if not self.stock and self.rules.empty_stock == "reshuffle":
            self.stock, self.discards = self.discards, []

    def counts(self):
        return [sum(self.rules.points.get(card, 0) for card in hand) for hand in self.hands]

    def block(self):
        counts = self.counts()
        has_winner = self.has_points and counts.count(min(counts)) == 1
        self.end_hand(counts.index(min(counts)) if has_winner else None)

    def end_hand(self, winner):
        counts, points = self.counts(), 0
        if winner is not None:
            if self.has_points and counts.count(0) > 1:
                self.met.add("a rival who counts 0")
            points = sum(other - counts[winner] for other in counts)
            self.scores[winner] += points
        cards_left = [sorted(hand) for hand in self.hands]
        self.last_hand = {"cards_left": cards_left, "counts": counts, "points": points, "winner": winner}
        self.hand_is_over = True
        if self.target is None or max(self.scores) >= self.target:
            self.over, self.winner = True, winner
        else:
            self.met.add("a second hand")
