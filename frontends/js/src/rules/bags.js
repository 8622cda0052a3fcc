// A hand, a pile or a pack, as in engine/rules/bags.py.

import { bit, count, has, members } from "./cards.js";

/** @typedef {readonly bigint[]} Bag The cards of which it has a copy, then a second, a third and a fourth. */

/** @type {Bag} */
export const EMPTY = [0n, 0n, 0n, 0n];

/** Copies beyond the fourth are lost. @param {number[]} cards */
export function bagOf(cards) {
  return cards.map(bit).reduce(withOne, EMPTY);
}

/** Every copy, in order of id. @param {Bag} bag */
export function cardsIn(bag) {
  return bag.flatMap(members).sort((a, b) => a - b);
}

/** The cards of which it has a copy. @param {Bag} bag */
export function kindsIn(bag) {
  return bag[0];
}

/** With one more copy of each card of a set. @param {Bag} bag @param {bigint} cards @returns {Bag} */
export function withOne(bag, cards) {
  return bag.map((set, copy) => set | ((bag[copy - 1] ?? cards) & cards));
}

/** With one copy fewer of each card of a set. @param {Bag} bag @param {bigint} cards @returns {Bag} */
export function withoutOne(bag, cards) {
  return bag.map((set, copy) => (set & ~cards) | (bag[copy + 1] ?? 0n));
}

/** @param {Bag} bag @param {Bag} other */
export function minus(bag, other) {
  return other.reduce(withoutOne, bag);
}

/** As many copies of each card as both have. @param {Bag} bag @param {Bag} other @returns {Bag} */
export function common(bag, other) {
  return bag.map((set, copy) => set & other[copy]);
}

/** How many cards it has, in all or `among` a set. @param {Bag} bag */
export function size(bag, among = ~0n) {
  return bag.reduce((total, set) => (set ? total + count(set & among) : total), 0);
}

/** @param {Bag} bag @param {number} card */
export function copies(bag, card) {
  let found = 0;
  while (bag[found] && has(bag[found], card)) found++;
  return found;
}
