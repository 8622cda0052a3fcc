// How people write the values of house rules, as in engine/rules/notation.py.

import { isObject, refusing, shown } from "../validation.js";
import { CARD_IDS, count, has, JOKERS, members, PACKS } from "./cards.js";

/** @import { Naming } from "./names.js" */
/**
 * @template T
 * @typedef {((value: unknown, naming: Naming) => T) & { named?: typeof namedCards }} Notation In a list of cards,
 * `named` gives the set that each written item stands for.
 */

export const LONGEST_TEXT = 2000;
export const MOST_CARDS = 54;
export const UNNAMED = -1; // In place of the points of a card that was not named.
const LONGEST_LIST = 200;
const FEWEST_CARDS = 6;
const MOST_POINTS = 100;
/** @type {Map<unknown, boolean>} */
const TRUTH = new Map(
  Object.entries({ true: true, yes: true, on: true, false: false, no: false, off: false }),
);

/** `Mau-Mau` as `mau_mau`. What is not text has no word. @param {unknown} text */
export function plainWord(text) {
  return typeof text === "string" ? text.toLowerCase().replaceAll("-", " ").trim().replace(/\s+/g, "_") : "";
}

/** Where null is allowed, `none` stands for it. @param {number} least @param {number} most @param {number} [none] */
export function number(least, most, none) {
  const expected = `a whole number from ${least} to ${most}`;
  return (/** @type {unknown} */ value) => {
    if (none !== undefined && isNone(value)) return none;
    const whole = typeof value === "string" && /^\d{1,9}$/.test(value.trim()) ? Number(value) : value;
    if (typeof whole === "number" && Number.isInteger(whole) && least <= whole && whole <= most) return whole;
    throw wrong(none === undefined ? expected : `${expected}, or none`, value);
  };
}

/** One of some words, or of true and false. @template {(string | boolean)[]} T @param {T} choices */
export function choice(...choices) {
  return (/** @type {unknown} */ value) => {
    const word = typeof value === "boolean" ? value : plainWord(value);
    const chosen = choices.find((candidate) => candidate === (TRUTH.get(word) ?? word));
    if (chosen !== undefined) return /** @type {T[number]} */ (chosen);
    throw wrong(choices.join(" or "), value);
  };
}

export const flag = choice(true, false);
export const cardList = cards({ mayHaveJokers: false });
export const cardOrJokerList = cards({ mayHaveJokers: true });
export const pickUps = amounts(number(1, MOST_CARDS), 0, "adds");
export const points = amounts(number(0, MOST_POINTS), UNNAMED, "counts");

/** A size, or a list. @param {unknown} value @param {Naming} naming */
export function packList(value, naming) {
  if (!Array.isArray(value) && items(value, naming).length < 2) {
    const size = typeof value === "string" && /^\s*\d{1,9}\s*$/.test(value) ? Number(value) : value;
    if (typeof size === "number" && size in PACKS) return PACKS[size];
    throw wrong("52, 36, 32 or a list of ranks and cards", value);
  }
  const pack = cardList(value, naming);
  const twice = namedCards(value, naming).find((set, at, all) => count(set) === 1 && all.indexOf(set) < at);
  if (twice) {
    throw new RangeError(
      `${naming.moves[members(twice)[0]]} is written twice; for two of each, use packs = 2`,
    );
  }
  if (count(pack) >= FEWEST_CARDS) return pack;
  throw new RangeError(`must have at least ${FEWEST_CARDS} cards, not ${count(pack)}`);
}

/** @param {unknown} value @param {Naming} naming */
export function rankList(value, naming) {
  const single = items(value, naming).find((item) => count(rankOrCard(item, naming)) === 1);
  if (single) throw wrong("whole ranks, such as 7", single);
  return cardList(value, naming);
}
rankList.named = namedCards;

/** Ranks and single cards. @param {{ mayHaveJokers: boolean }} allowed @returns {Notation<bigint>} */
function cards({ mayHaveJokers }) {
  /** @type {Notation<bigint>} */
  const read = (value, naming) => {
    const listed = namedCards(value, naming).reduce((all, set) => all | set, 0n);
    if (!(listed & JOKERS && naming.hasPlainJokers) || mayHaveJokers) return listed;
    const keys = "pick_up, cannot_finish, last_resort and points";
    throw new RangeError(`only ${keys} may list the Jokers, which come from jokers`);
  };
  return Object.assign(read, { named: namedCards });
}

/**
 * Cards, each with a number. It gives the numbers by card, with `unnamed` for the cards that were left out.
 * @param {(value: unknown) => number} readAmount @param {number} unnamed @param {string} what
 * @returns {Notation<number[]>}
 */
function amounts(readAmount, unnamed, what) {
  /** @param {unknown} item */
  function pair(item) {
    if (typeof item === "string" && item.includes(":")) return item.split(/:(.*)/s);
    throw wrong(`cards, each with what it ${what}, such as 2:2 or 7:5`, item);
  }

  /** @param {unknown} value @param {Naming} naming */
  function bySet(value, naming) {
    const tidied = typeof value === "string" ? singleSpaced(value).replace(/ ?[:=] ?/g, ":") : value;
    /** @type {Map<bigint, number>} */
    const found = new Map();
    for (const [name, written] of isObject(tidied)
      ? Object.entries(tidied)
      : items(tidied, naming).map(pair)) {
      const set = rankOrCard(name, naming);
      const amount = refusing(shown(name), () => readAmount(written));
      if ((found.get(set) ?? amount) !== amount) throw new RangeError(`${shown(name)} is given twice`);
      found.set(set, amount);
    }
    return found;
  }

  /** @type {Notation<number[]>} */
  const read = (value, naming) => {
    const singlesFirst = [...bySet(value, naming)].sort(([a], [b]) => count(a) - count(b));
    return CARD_IDS.map((card) => singlesFirst.find(([set]) => has(set, card))?.[1] ?? unnamed);
  };
  read.named = (value, naming) => [...bySet(value, naming).keys()];
  return read;
}

/** @param {unknown} value @param {Naming} naming */
function namedCards(value, naming) {
  return items(value, naming).map((item) => rankOrCard(item, naming));
}

/** @param {unknown} value @param {Naming} naming @returns {unknown[]} */
function items(value, naming) {
  const listed =
    typeof value === "string" ? itemsInText(value, naming) : Array.isArray(value) ? value : [value];
  if (listed.length > LONGEST_LIST)
    throw new RangeError(`a list names at most ${LONGEST_LIST} ranks and cards`);
  return listed.length === 1 && isNone(listed[0]) ? [] : listed;
}

/** @param {string} text @param {Naming} naming */
function itemsInText(text, naming) {
  const unwrapped = singleSpaced(text).match(/[^[\]{}](.*[^[\]{}])?/)?.[0] ?? "";
  return naming.itemsIn(unwrapped).map((item) => item.replace(/["']/g, ""));
}

/** A pattern that looks past a run of spaces takes quadratic time. After this there is no run. @param {string} text */
function singleSpaced(text) {
  return text.trim().replace(/\s+/g, " ");
}

/** @param {unknown} item @param {Naming} naming */
function rankOrCard(item, naming) {
  if (typeof item === "number" && naming.isRankOrCard(`+${item}`)) {
    const advice = `write "${item}" or "+${item}", in quotes`; // A program's +4 is the number 4.
    throw new RangeError(`a bare ${item} could be either of two cards; ${advice}`);
  }
  const set = naming.parseRankOrCard(typeof item === "number" ? String(item) : item);
  if (naming.hasPlainJokers && set & JOKERS && set !== JOKERS)
    throw new RangeError("no list may name one Joker; where Jokers may be listed, X means all of them");
  return set;
}

/** @param {unknown} value */
function isNone(value) {
  return value === null || ["none", "null"].includes(plainWord(value));
}

/** @param {string} expected @param {unknown} value */
function wrong(expected, value) {
  return new RangeError(`must be ${expected}, not ${shown(value)}`);
}
