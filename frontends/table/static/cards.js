// Cards are spelled as the engine spells them: "7H", "TS", and "X1" or "X2" for a Joker.

export const SUIT_WORDS = { C: "clubs", D: "diamonds", H: "hearts", S: "spades" };

const RANK_WORDS = { A: "Ace", T: "10", J: "Jack", Q: "Queen", K: "King" };
const RANK_ORDER = "A23456789TJQK";
const SUIT_ORDER = "CDSH12"; // Colours alternate, and the Jokers come last.

export const isCard = (move) => move.length === 2;

export function cardName([rank, suit]) {
  return rank === "X" ? "Joker" : `${RANK_WORDS[rank] ?? rank} of ${SUIT_WORDS[suit]}`;
}

export function inOrder(cards) {
  const place = ([rank, suit]) => 20 * SUIT_ORDER.indexOf(suit) + RANK_ORDER.indexOf(rank);
  return [...cards].sort((first, second) => place(first) - place(second));
}
