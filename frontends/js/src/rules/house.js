// The rules as a value, as in engine/rules/house.py. Each game is one, and house rules are changes to it.

import { isObject, refusing, shown } from "../validation.js";
import { EMPTY, kindsIn, size } from "./bags.js";
import {
  ALL_ACTIONS,
  count,
  has,
  JOKER_1,
  JOKERS,
  members,
  range,
  rankOf,
  SEATS_SHOWN,
  setOf,
} from "./cards.js";
import {
  cardList,
  cardOrJokerList,
  choice,
  flag,
  LONGEST_TEXT,
  MOST_CARDS,
  number,
  packList,
  pickUps,
  plainWord,
  points,
  rankList,
  UNNAMED,
} from "./notation.js";
import { GAMES, VARIANTS } from "./variants.js";

/** @import { GameName } from "../index.js" */
/** @import { Bag } from "./bags.js" */
/** @import { Naming } from "./names.js" */
/** @import { Notation } from "./notation.js" */

const USUAL = 0; // A deal of 7 cards for two players and 5 for more, or a target of 50 points for each seat.
const MAX_TARGET = 10_000;
const emptyStock = choice("reshuffle", "pass", "end");
const stacking = choice(false, true, "same_rank", "matching");

// prettier-ignore
const KEYS = /** @type {const} */ ({
  //                   How it is read                   Crazy Eights  Black Jack            UNO
  pack:               [packList,                        52,           52,                   52],
  jokers:             [number(0, 2),                    0,            2,                    2],
  packs:              [number(1, 2),                    1,            1,                    1],
  deal:               [number(2, MOST_CARDS, USUAL),    null,         7,                    7],
  draw_limit:         [number(1, MOST_CARDS, Infinity), null,         1,                    1],
  draw_by_choice:     [flag,                            false,        false,                true],
  lay_after_draw:     [flag,                            true,         false,                true],
  empty_stock:        [emptyStock,                      "reshuffle",  "reshuffle",          "reshuffle"],
  sets:               [flag,                            false,        true,                 false],
  stacking:           [stacking,                        true,         true,                 false],
  wild:               [cardList,                        "8",          null,                 null],
  names_suit:         [cardList,                        "8",          "A",                  null],
  cancels:            [cardList,                        null,         "JD, JH",             null],
  skip:               [cardList,                        null,         "8",                  "S"],
  reverse:            [cardList,                        null,         "K",                  "R"],
  cover:              [rankList,                        null,         "Q",                  null],
  pick_up:            [pickUps,                         null,         "2: 2, JC: 7, JS: 7", "D: 2, W4: 4"],
  starter_acts:       [flag,                            false,        false,                true],
  turn_after_pick_up: [flag,                            false,        false,                false],
  wild_on_wild:       [flag,                            true,         true,                 true],
  only_drawn:         [flag,                            false,        false,                true],
  cannot_finish:      [cardOrJokerList,                 null,         null,                 null],
  last_resort:        [cardOrJokerList,                 null,         null,                 "W4"],
  reverse_skips:      [flag,                            false,        false,                true],
  target:             [number(1, MAX_TARGET, USUAL),    null,         null,                 500],
  points:             [points,                          null,         null,                 null],
});

const PRESETS_GAME = "crazy_eights";
/** Changes to Crazy Eights, by name. @type {Record<string, Record<string, unknown>>} */
// prettier-ignore
const PRESETS = {
  draw_one: { draw_limit: 1, draw_by_choice: true },
  draw_three: { draw_limit: 3 },
  free_draw: { draw_by_choice: true },
  action_cards: { draw_limit: 1, pick_up: { 2: 2 }, skip: ["Q"], reverse: ["A"] },
  open_spiel: { draw_limit: 5, draw_by_choice: true, empty_stock: "pass" },
  mau_mau: {
    pack: 32, deal: 5, draw_limit: 1, draw_by_choice: true,
    wild: ["J"], names_suit: ["J"], pick_up: { 7: 2 }, skip: ["8"], points: { J: 20, A: 10, 8: 8 },
  },
  switch: {
    deal: 7, draw_limit: 1, draw_by_choice: true, lay_after_draw: false, sets: true,
    wild: ["A"], names_suit: ["A"], pick_up: { 2: 2, KC: 5, KS: 5 }, cancels: ["KD", "KH"],
    skip: ["8"], reverse: ["J"], points: { A: 50, 8: 8 },
  },
  tiny: { pack: ["2", "3", "8S"], deal: 3, empty_stock: "pass" },
};

/** @typedef {keyof typeof KEYS} Key */
/** @typedef {{ [Each in Key]: ReturnType<(typeof KEYS)[Each][0]> }} Values */
/** @typedef {ReturnType<typeof rulesOf>} Rules The Jokers are among `wild` and `names_suit`. */

const STANDARD = GAMES.map((game, column) => {
  const { naming, points } = VARIANTS[game];
  const written = Object.entries(KEYS).map(([key, [, ...values]]) => [key, values[column]]);
  return changed(/** @type {Values} */ ({ points }), Object.fromEntries(written), naming);
});

/**
 * The rules at a table. A `RangeError` names the key at fault.
 * @param {GameName} game @param {number} players @param {unknown} given Changes, a preset's name, or null.
 */
export function rulesOf(game, players, given) {
  const variant = VARIANTS[game];
  const { naming } = variant;
  const { preset, ...changes } = byKey(typeof given === "string" ? { preset: given } : (given ?? {}));
  const parent = changed(STANDARD[GAMES.indexOf(game)], presetNamed(preset, game), naming);
  for (const key of Object.keys(changes)) checkGameTakes(key, game);
  const values = changed(parent, changes, naming);

  const kinds = values.pack | setOf(range(JOKER_1, JOKER_1 + values.jokers));
  const deck = variant.deck ?? EMPTY.map((_, copy) => (copy < values.packs ? kinds : 0n));
  checkInPack(changes, values, kinds, naming);
  const rules = fitted(values, kinds, variant.points);
  check(rules, deck, naming);
  const cardsEach = rules.deal || (players === 2 ? 7 : 5);
  if (size(deck) - cardsEach * players < 2) {
    const dealt = `${cardsEach} cards each for ${players} players`;
    throw new RangeError(`deal: ${dealt} leaves fewer than two of a pack of ${size(deck)}`);
  }

  const hasCopies = size(deck) > count(kinds);
  const version = hasCopies || players > SEATS_SHOWN ? 3 : given === null ? 1 : 2;
  return {
    ...rules,
    game,
    naming,
    deck,
    cardsEach,
    hasCopies,
    isHouse: given !== null,
    /** Of the table's observation. */
    version,
    actionCount: version === 1 ? variant.actionCount : ALL_ACTIONS,
    target: rules.target || 50 * players,
    /** The cards that add to the debt. */
    picksUp: cardsIn(rules.pick_up),
  };
}

/** The cards that make the next player miss a go. @param {Rules} rules @param {number} players */
export function skipping(rules, players) {
  return rules.skip | (rules.reverse_skips && players === 2 ? rules.reverse : 0n);
}

/** @param {unknown} changes */
function byKey(changes) {
  if (!isObject(changes)) throw new RangeError(`must be changes by key or a preset, not ${shown(changes)}`);
  const known = [...Object.keys(KEYS), "preset"];
  /** @type {Record<string, unknown>} */
  const found = {};
  for (const [spelling, value] of Object.entries(changes)) {
    if (value === undefined) continue; // JSON would leave it out.
    const key = plainWord(spelling);
    if (!known.includes(key)) throw unknown("key", spelling, known);
    if (key in found) throw new RangeError(`${key}: it is given twice`);
    if (typeof value === "string" && value.length > LONGEST_TEXT)
      throw new RangeError(`${key}: must be at most ${LONGEST_TEXT} characters long`);
    found[key] = value;
  }
  return found;
}

/** @param {unknown} given @param {GameName} game */
function presetNamed(given, game) {
  if (given === undefined) return {};
  const name = plainWord(given);
  if (!Object.hasOwn(PRESETS, name)) throw unknown("preset", given, Object.keys(PRESETS));
  if (game === PRESETS_GAME) return PRESETS[name];
  throw new RangeError(`the preset ${name} is a form of ${PRESETS_GAME}, not of ${game}`);
}

/** @param {string} key @param {GameName} game */
function checkGameTakes(key, game) {
  const { deck, isScored } = VARIANTS[game];
  if (deck && ["pack", "packs", "jokers"].includes(key))
    throw new RangeError(`${key}: ${game} always has its own pack of ${size(deck)} cards`);
  if (!isScored && ["points", "target"].includes(key)) throw new RangeError(`${key}: ${game} has no scores`);
}

/** @param {string} key @returns {Notation<unknown>} */
function notationOf(key) {
  return KEYS[/** @type {Key} */ (key)][0];
}

/**
 * Each key replaces its value whole, but `points` leaves the cards that it does not name.
 * @param {Values} before @param {Record<string, unknown>} changes @param {Naming} naming @returns {Values}
 */
function changed(before, changes, naming) {
  const read = Object.entries(changes).map(([key, value]) => [
    key,
    refusing(key, () => notationOf(key)(value, naming)),
  ]);
  /** @type {Values} */
  const after = { ...before, ...Object.fromEntries(read) };
  return { ...after, points: after.points.map((now, card) => (now === UNNAMED ? before.points[card] : now)) };
}

/**
 * A list may name only what the pack has, though a rank needs just one of its cards to be there.
 * @param {Record<string, unknown>} changes @param {Values} values @param {bigint} kinds @param {Naming} naming
 */
function checkInPack(changes, values, kinds, naming) {
  for (const [key, written] of Object.entries(changes)) {
    const lacking = notationOf(key)
      .named?.(written, naming)
      .find((set) => !(set & kinds));
    if (!lacking) continue;
    const [card] = members(lacking);
    const name = count(lacking) > 1 ? naming.ranks[rankOf(card)] : naming.moves[card];
    const what = lacking === JOKERS ? "Joker, since jokers is 0" : name;
    throw new RangeError(`${key}: a pack of ${count(values.pack)} has no ${what}`);
  }
}

/**
 * Without the cards that the pack lacks, and with its Jokers' powers.
 * @param {Values} values @param {bigint} kinds @param {number[]} ownPoints The game's.
 */
function fitted(values, kinds, ownPoints) {
  const entries = Object.entries({
    ...values,
    wild: values.wild | JOKERS,
    names_suit: values.names_suit | JOKERS,
  });
  return /** @type {Values} */ ({
    ...Object.fromEntries(
      entries.map(([key, value]) => [key, typeof value === "bigint" ? value & kinds : value]),
    ),
    pick_up: values.pick_up.map((amount, card) => (has(kinds, card) ? amount : 0)),
    points: values.points.map((amount, card) => (has(kinds, card) ? amount : ownPoints[card])),
  });
}

/** @param {Values} rules @param {Bag} deck @param {Naming} naming */
function check(rules, deck, naming) {
  if (2 * size(deck, rules.wild) > size(deck)) {
    throw new RangeError(`wild: ${size(deck, rules.wild)} of ${size(deck)} cards is more than half the pack`);
  }
  if (!rules.lay_after_draw && rules.draw_limit !== 1) {
    throw new RangeError("lay_after_draw and draw_limit: a turn that ends at a draw needs a draw_limit of 1");
  }
  if (!(cardsIn(rules.points) & kindsIn(deck))) throw new RangeError("points: no card would count");
  for (const [one, other] of /** @type {const} */ ([
    ["pick_up", "cancels"],
    ["cover", "pick_up"],
    ["cover", "cancels"],
    ["cover", "names_suit"],
  ])) {
    const both = cardsIn(rules[one]) & cardsIn(rules[other]);
    if (both)
      throw new RangeError(`${one} and ${other}: ${naming.moves[members(both)[0]]} cannot be in both`);
  }
}

/** The cards that a key's value names. @param {bigint | number[]} value */
function cardsIn(value) {
  return Array.isArray(value) ? setOf([...value.keys()].filter((card) => value[card])) : value;
}

/** The nearest name shares the most pairs of letters. @param {string} kind @param {unknown} given @param {string[]} known */
function unknown(kind, given, known) {
  const word = ` ${plainWord(given).slice(0, 40)} `;
  /** @param {string} name */
  const likeness = (name) =>
    range(0, name.length + 1).filter((at) => word.includes(` ${name} `.slice(at, at + 2))).length /
    (name.length + word.length);
  const [nearest] = [...known].sort((a, b) => likeness(b) - likeness(a));
  return new RangeError(`unknown ${kind} ${shown(given)}; the nearest is ${nearest}`);
}
