// The ids of cards and moves, as in engine/cards.py. A set of them is the bits of a BigInt.

export const SUITS = "CDHS";
export const RANKS = "A23456789TJQK";
export const NO_SUIT = -1;
export const QUEEN = RANKS.indexOf("Q");
export const JOKER = RANKS.length;

// A card's id is the id of the move that lays it: 13 × suit + rank, or a Joker's.
export const FIRST_SUIT_MOVE = 52;
export const [DRAW, PASS, JOKER_1, JOKER_2, END, CALL_LAST_CARD, CALL_CARDS, CALL_NONE] = range(56, 64);
export const PENALTY = 64; // An event in a history, never a move.

const BITS = range(0, PENALTY + 1).map((member) => 1n << BigInt(member));
const PACK = range(0, 52);
const JOKERS = [JOKER_1, JOKER_2];
export const EVERY_CARD = [...PACK, ...JOKERS];
export const CARDS = setOf(EVERY_CARD);
export const SUIT_MOVES = setOf(range(FIRST_SUIT_MOVE, DRAW));
export const CALLS = setOf([CALL_LAST_CARD, CALL_CARDS, CALL_NONE]);

export const OF_SUIT = range(0, 4).map((suit) => setOf(PACK.filter((card) => suitOf(card) === suit)));
export const OF_RANK = range(0, 14).map((rank) => setOf(EVERY_CARD.filter((card) => rankOf(card) === rank)));
export const [TWOS, EIGHTS, JACKS] = [..."28J"].map((rank) => OF_RANK[RANKS.indexOf(rank)]);
export const RED_JACKS = JACKS & (OF_SUIT[SUITS.indexOf("D")] | OF_SUIT[SUITS.indexOf("H")]);

export const MAX_SEATS = 6;
export const MAX_CARDS = EVERY_CARD.length;
export const GAMES = {
  crazy_eights: { deck: setOf(PACK), wilds: EIGHTS, seats: 4, actions: 58 },
  black_jack: { deck: CARDS, wilds: setOf(JOKERS), seats: MAX_SEATS, actions: 64 },
};

/** @param {number} card */
export function suitOf(card) {
  return card < 52 ? Math.floor(card / 13) : NO_SUIT;
}

/** @param {number} card */
export function rankOf(card) {
  return card < 52 ? card % 13 : JOKER;
}

/** @param {Iterable<number>} members */
export function setOf(members) {
  return [...members].reduce((set, member) => set | BITS[member], 0n);
}

/** @param {bigint} set @param {number} member */
export function has(set, member) {
  return (set & BITS[member]) !== 0n;
}

/** @param {bigint} set */
export function count(set) {
  return set.toString(2).replaceAll("0", "").length;
}

/** @param {number} start @param {number} stop */
export function range(start, stop) {
  return new Array(stop - start).fill(start).map((first, step) => first + step);
}
