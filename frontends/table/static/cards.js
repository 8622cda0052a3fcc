// Cards are spelled as the engine spells them: "7H", "TS", and "X1" or "X2" for a Joker; and in UNO, "7R",
// "SR" for a red Skip, and "WW" or "W4" for a wild card. No two packs have a name in common.

const PLAYING_CARDS = {
  suits: { C: "clubs", D: "diamonds", S: "spades", H: "hearts" }, // In a hand's order, so colours alternate.
  ranks: "A23456789TJQK",
  rankWords: { A: "Ace", T: "10", J: "Jack", Q: "Queen", K: "King" },
  wilds: { X1: "Joker", X2: "Joker" },
  phrase: (rank, suit) => `${rank} of ${suit}`,
};
export const UNO_CARDS = {
  suits: { R: "red", Y: "yellow", G: "green", B: "blue" },
  ranks: "0123456789SRD",
  rankWords: { S: "Skip", R: "Reverse", D: "Draw Two" },
  wilds: { WW: "Wild", W4: "Wild Draw Four" },
  phrase: (rank, suit) => `${suit} ${rank}`,
};

export const SUIT_WORDS = { ...PLAYING_CARDS.suits, ...UNO_CARDS.suits };

export const isCard = (move) => move.length === 2;

export const packOf = (card) =>
  [PLAYING_CARDS, UNO_CARDS].find(({ suits, wilds }) => card[1] in suits || card in wilds);

export function cardName(card) {
  const [[rank, suit], { wilds, phrase, rankWords, suits }] = [card, packOf(card)];
  return wilds[card] ?? phrase(rankWords[rank] ?? rank, suits[suit]);
}

export function inOrder(cards) {
  const place = (card) => {
    const { suits, ranks, wilds } = packOf(card);
    if (card in wilds) return 100 + Object.keys(wilds).indexOf(card);
    return 20 * Object.keys(suits).indexOf(card[1]) + ranks.indexOf(card[0]);
  };
  return [...cards].sort((first, second) => place(first) - place(second));
}
