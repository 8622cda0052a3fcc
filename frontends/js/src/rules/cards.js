// The ids of cards and moves, as in engine/rules/cards.py. A set of them is the bits of a BigInt.

export const NO_SUIT = -1;
export const JOKER = 13; // The rank of the two wild cards that have no suit.

// A card's id is the id of the move that lays it: 13 × suit + rank, or a Joker's.
export const FIRST_SUIT_MOVE = 52;
export const [DRAW, PASS, JOKER_1, JOKER_2, END, CALL_LAST_CARD, CALL_CARDS, CALL_NONE] = range(56, 64);
export const PENALTY = 64; // An event in a history, never a move.

const IDS = range(0, PENALTY + 1);
const BITS = IDS.map((id) => 1n << BigInt(id));
const PACK = setOf(range(0, 52));
/** By size. The smaller ones have the Aces, and the ranks from 6 or from 7 up. @type {Record<number, bigint>} */
export const PACKS = { 52: PACK, 36: packWithout(range(1, 5)), 32: packWithout(range(1, 6)) };
export const JOKERS = setOf([JOKER_1, JOKER_2]);
export const CARDS = PACK | JOKERS;
export const SUIT_MOVES = setOf(range(FIRST_SUIT_MOVE, DRAW));
export const DRAW_OR_PASS = setOf([DRAW, PASS]);
export const CALLS = setOf([CALL_LAST_CARD, CALL_CARDS, CALL_NONE]);

/** They tell where a turn closed, but also hint at hidden cards, so no network is shown them. */
export const SILENT = [END, CALL_NONE];

export const CARD_IDS = range(0, JOKER_2 + 1);
export const EVERY_CARD = members(CARDS);
export const OF_SUIT = range(0, 4).map((suit) => setOf(EVERY_CARD.filter((card) => suitOf(card) === suit)));
export const OF_RANK = range(0, 14).map((rank) => setOf(EVERY_CARD.filter((card) => rankOf(card) === rank)));

export const ALL_ACTIONS = PENALTY;
export const MAX_SEATS = 10;
export const SEATS_SHOWN = 6; // In the first numbers of an observation. A table with more needs version 3.
export const MAX_CARDS = 108; // Counting every copy.

/** @param {number[]} ranks */
function packWithout(ranks) {
  return setOf(members(PACK).filter((card) => !ranks.includes(rankOf(card))));
}

/** @param {number} card */
export function suitOf(card) {
  return card < 52 ? Math.floor(card / 13) : NO_SUIT;
}

/** @param {number} card */
export function rankOf(card) {
  return card < 52 ? card % 13 : JOKER;
}

/** @param {number} id */
export function bit(id) {
  return BITS[id];
}

/** @param {Iterable<number>} ids */
export function setOf(ids) {
  return [...ids].reduce((set, id) => set | BITS[id], 0n);
}

/** In rising order. @param {bigint} set */
export function members(set) {
  return IDS.filter((id) => has(set, id));
}

/** @param {bigint} set @param {number} id */
export function has(set, id) {
  return (set & BITS[id]) !== 0n;
}

/** @param {bigint} set */
export function count(set) {
  return set.toString(2).replaceAll("0", "").length;
}

/** @param {number} start @param {number} stop */
export function range(start, stop) {
  const numbers = [];
  for (let number = start; number < stop; number++) numbers.push(number);
  return numbers;
}
