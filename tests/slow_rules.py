"""A second model of the rules, slow and obvious, with lists of names for cards.

It shares no code with the engine. Having no dice of its own, it is told how each hand was dealt and which
cards a player received, and checks that they could have been.
"""

SUIT_MOVES = ["suit:C", "suit:D", "suit:H", "suit:S"]
PACK = [rank + suit for suit in "CDHS" for rank in "A23456789TJQK"]


def rank(card):
    return card[0]  # Both Jokers are of rank X.


def count(hand):
    values = {"8": 50, "K": 10, "Q": 10, "J": 10, "T": 10, "A": 1}
    return sum(values.get(rank(card)) or int(rank(card)) for card in hand)


class SlowTable:
    """What both games share."""

    def __init__(self, players, max_moves):
        self.players, self.max_moves = players, max_moves
        self.scores = [0] * players
        self.over, self.winner, self.last_hand = False, None, None

    def lay_out(self, hands, top, lead, discards=()):
        self.hands, self.discards = [list(hand) for hand in hands], list(discards)
        self.starter = self.top = top
        self.suit = top[1]
        placed = [top, *discards, *(card for hand in hands for card in hand)]
        self.stock = [card for card in self.deck if card not in placed]
        self.lead = self.turn = lead
        self.direction, self.debt, self.moves, self.history = 1, 0, 0, []
        self.needs_deal = False
        self.begin_turn()

    @property
    def hand(self):
        return self.hands[self.turn]

    def every_card(self):
        return [self.top, *self.discards, *self.stock, *(card for hand in self.hands for card in hand)]

    def matches(self, card):
        return card[1] == self.suit or rank(card) == rank(self.top)

    def draw_or_pass(self):
        return ["draw"] if self.stock else ["pass"]

    def announce(self, move, **more):
        self.history.append({"seat": self.turn, "move": move, **more})

    def lay(self, card):
        self.announce(card)
        self.hand.remove(card)
        self.discards.append(self.top)
        self.top = card
        if rank(card) != "X":
            self.suit = card[1]
        self.reshuffle()

    def take(self, cards):
        taken = 0
        while taken < cards and self.stock:
            received = [card for card in self.hand_after if card in self.stock]
            assert received, "the player is owed a card from the stock"
            self.stock.remove(received[0])
            self.hand.append(received[0])
            self.reshuffle()
            taken += 1
        return taken

    def reshuffle(self):
        if not self.stock:
            self.stock, self.discards = self.discards, []

    def next_turn(self, steps=1):
        self.turn = (self.turn + steps * self.direction) % self.players
        self.begin_turn()

    def play(self, move, hand_after):
        """`hand_after` is what the mover holds after the move. It decides which cards are taken."""
        assert move in self.legal()
        self.hand_after = hand_after
        self.moves += 1
        self.apply(move)

    def end_hand(self, winner, points, counts):
        cards_left = [sorted(hand) for hand in self.hands]
        self.last_hand = {"cards_left": cards_left, "counts": counts, "points": points, "winner": winner}


class SlowCrazyEights(SlowTable):
    deck = PACK
    wild = "8"

    def __init__(self, players, max_moves, match):
        super().__init__(players, max_moves)
        self.cards_dealt = 7 if players == 2 else 5
        self.target = {2: 100, 3: 150, 4: 200}[players] if match else None

    def begin_turn(self):
        self.naming = False

    def legal(self):
        if self.over:
            return []
        if self.naming:
            return SUIT_MOVES
        return [card for card in self.hand if self.matches(card) or rank(card) == "8"] or self.draw_or_pass()

    def apply(self, move):
        if move == "draw":
            self.announce(move, took=self.take(1))
        elif move == "pass":
            self.announce(move)
            self.next_turn()
        elif move in SUIT_MOVES:
            self.announce(move)
            self.suit = move[-1]
            self.next_turn()
        else:
            self.lay(move)
            if not self.hand:
                self.score(self.turn)
                return
            if rank(move) == "8":
                self.naming = True
            else:
                self.next_turn()

        if self.moves == self.max_moves:
            counts = [count(hand) for hand in self.hands]
            self.score(counts.index(min(counts)) if counts.count(min(counts)) == 1 else None)

    def score(self, winner):
        counts, points = [count(hand) for hand in self.hands], 0
        if winner is not None:
            points = sum(other - counts[winner] for other in counts)
            self.scores[winner] += points
        self.end_hand(winner, points, counts)
        if self.target is None or max(self.scores) >= self.target:
            self.over, self.winner = True, winner
        else:
            self.needs_deal = True


class SlowBlackJack(SlowTable):
    deck = (*PACK, "X1", "X2")
    wild = "X"
    cards_dealt = 7
    target = None

    def __init__(self, players, max_moves, calls):
        super().__init__(players, max_moves)
        self.manual = calls == "manual"
        self.said_last_card, self.said_cards = set(), set()

    def begin_turn(self):
        self.laid, self.calling = [], False

    def legal(self):
        if self.over:
            return []
        if self.calling:
            return ["call:last_card" if len(self.hand) == 1 else "call:cards", "call:none"]
        if not self.laid:
            return [card for card in self.hand if self.opens(card)] or self.draw_or_pass()
        closers = {"A": SUIT_MOVES, "X": SUIT_MOVES, "Q": self.draw_or_pass()}.get(rank(self.top), ["end"])
        return [card for card in self.hand if self.follows(card)] + closers

    def opens(self, card):
        return rank(card) in "2J" if self.debt else rank(card) == "X" or self.matches(card)

    def follows(self, card):
        covers_queen = rank(self.top) == "Q" and (card[1] == self.top[1] or rank(card) == "X")
        return rank(card) == rank(self.top) or covers_queen

    def take(self, cards):
        taken = super().take(cards)
        if taken:
            self.said_last_card.discard(self.turn)
        return taken

    def apply(self, move):
        if self.calling:
            self.call(move)
        elif move in self.deck:
            self.lay_and_act(move)
        else:
            if move == "draw":
                self.announce(move, took=self.take(self.debt or 1))
            elif move != "end":
                self.announce(move)
            if move in ("draw", "pass"):
                self.debt = 0
            if move in SUIT_MOVES:
                self.suit = move[-1]
            self.close()
        if not self.over and self.moves == self.max_moves:
            self.finish(None)

    def lay_and_act(self, card):
        self.lay(card)
        self.laid.append(card)
        if rank(card) == "2":
            self.debt += 2
        if card in ("JC", "JS"):
            self.debt += 7
        if card in ("JD", "JH"):
            self.debt = 0
        if rank(card) == "K":
            self.direction *= -1

        if not self.hand and rank(card) != "Q":
            if self.manual and len(self.laid) == 1 and self.turn not in self.said_last_card:
                self.announce("penalty", took=self.take(2))
            else:
                self.finish(self.turn)
        if self.legal() == ["end"]:
            self.close()

    def close(self):
        if self.turn in self.said_cards:
            self.said_cards.remove(self.turn)
            self.announce("penalty", took=self.take(2))
        if self.manual and self.laid:
            self.calling = True
        else:
            self.hand_over()

    def call(self, move):
        if move != "call:none":
            self.announce(move)
            (self.said_last_card if move == "call:last_card" else self.said_cards).add(self.turn)
        self.hand_over()

    def hand_over(self):
        eights = sum(rank(card) == "8" for card in self.laid)
        self.next_turn(1 + min(eights, self.players - 1))

    def finish(self, winner):
        self.end_hand(winner, 0, [0] * self.players)
        self.over, self.winner = True, winner


def slow_table(game, **options):
    return {"crazy_eights": SlowCrazyEights, "black_jack": SlowBlackJack}[game](**options)
