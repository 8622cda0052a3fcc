// A view, as a frontend may write it. It accepts and refuses what engine/knowledge/view.py does.

import { copies, size } from "../rules/bags.js";
import { CARDS, EVERY_CARD, has, MAX_CARDS, MAX_SEATS, PENALTY, SEATS_SHOWN } from "../rules/cards.js";
import { rulesOf } from "../rules/house.js";
import { choice } from "../rules/notation.js";
import { GAMES, VARIANTS } from "../rules/variants.js";
import {
  FieldError,
  isObject,
  listOf,
  objectOf,
  oneOf,
  optional,
  refusing,
  squashed,
  wholeNumber,
} from "../validation.js";

/** @import { Rules } from "../rules/house.js" */
/** @import { Naming } from "../rules/names.js" */
/** @typedef {ReturnType<ReturnType<typeof eventReader>>} CheckedEvent */
/** @typedef {ReturnType<typeof withRules>} CheckedView Cards and moves are ids, and a missing key is null. */

export const MAX_HISTORY = 10_000;
const MAX_POINTS = 1_000_000;

const seatNumber = wholeNumber(0, MAX_SEATS - 1);
export const cardCount = wholeNumber(0, MAX_CARDS);
export const gameName = choice(...GAMES);

/** @param {Naming} naming */
export function eventReader({ parseMove }) {
  return objectOf({
    seat: seatNumber,
    move: (text) => (wordIn(text) === "penalty" ? PENALTY : parseMove(text)),
    took: optional(cardCount),
  });
}

/** @param {Naming} naming */
function keysFor(naming) {
  const { parseCard, parseMove, parseSuit } = naming;
  const readEvents = listOf(eventReader(naming), MAX_HISTORY);
  return {
    game: gameName,
    seat: seatNumber,
    hand: listOf(parseCard, MAX_CARDS),
    hand_sizes: listOf(cardCount, MAX_SEATS),
    top: parseCard,
    suit: parseSuit,
    legal: listOf((text) => ({ move: parseMove(text), spelling: String(text) }), 2 * MAX_CARDS),

    turn: optional(seatNumber),
    discards: optional(listOf(parseCard, MAX_CARDS)),
    stock: optional(cardCount),
    scores: optional(listOf(wholeNumber(-MAX_POINTS, MAX_POINTS), MAX_SEATS)),
    target: optional(wholeNumber(1, MAX_POINTS)),
    debt: optional(wholeNumber(0, 10 * MAX_HISTORY)),
    direction: optional(oneOf(1, -1)),
    calls: optional(oneOf("auto", "manual")),
    starter: optional(parseCard),
    history: optional((events) => readEvents(withoutImplied(events))),
    house_rules: optional((rules) => rules),
  };
}

const TURN_KEYS = {
  phase: optional(oneOf("open", "go_on", "call")),
  drawn: optional(cardCount),
  skips: optional(seatNumber),
  passes: optional(seatNumber),
};
const EVERY_KEY = Object.keys({ ...keysFor(VARIANTS[GAMES[0]].naming), ...TURN_KEYS });
/** Were one of these ignored, the opponent would play by the wrong rules or with no memory. */
const KEYS_MEANT = new Map(EVERY_KEY.map((key) => [squashed(key), key])).set("rules", "house_rules");

/** Check a view. A `RangeError` names the field at fault. @param {unknown} given */
export function parseView(given) {
  return refusing("bad view", () => {
    const view = withRules(given);
    checkSeats(view);
    checkCards(view);
    checkLegal(view);
    return view;
  });
}

/** Apps log skips and reshuffles, which the rules already tell. @param {unknown} event */
export function isImplied(event) {
  return isObject(event) && ["skip", "reshuffle"].includes(wordIn(event.move));
}

/** @param {unknown} events */
function withoutImplied(events) {
  if (!Array.isArray(events) || events.length > 2 * MAX_HISTORY) return events;
  return events.filter((event) => !isImplied(event));
}

/** @param {unknown} text */
function wordIn(text) {
  return typeof text === "string" ? text.trim().toLowerCase() : "";
}

/** @param {unknown} given */
function withRules(given) {
  if (isObject(given)) Object.keys(given).forEach(checkSpelling);
  const variant = VARIANTS[objectOf({ game: gameName })(given).game];
  const view = objectOf(keysFor(variant.naming))(given);
  const players = view.hand_sizes.length;
  // An app may have a `phase` of its own, which does not count at a standard table.
  const isStandard = view.house_rules === null && !variant.deck && players <= SEATS_SHOWN;
  const turn = objectOf(TURN_KEYS)(isStandard ? {} : given);
  if (players < 2) throw new FieldError("hand_sizes", `a table seats 2 to ${MAX_SEATS}, not ${players}`);
  return {
    ...view,
    ...turn,
    rules: refusing("house_rules", () => rulesOf(view.game, players, view.house_rules)),
  };
}

/** @param {string} key */
function checkSpelling(key) {
  const meant = KEYS_MEANT.get(squashed(key)) ?? key;
  if (meant !== key) throw new FieldError(key, `write this key as ${meant}`);
}

/** @param {CheckedView} view */
function checkSeats({ seat, turn, history, scores, skips, passes, hand_sizes: { length: players } }) {
  const lastMover = (history ?? []).reduce((last, event) => Math.max(last, event.seat), 0);
  for (const [field, named] of Object.entries({ seat, turn: turn ?? 0, history: lastMover })) {
    if (named >= players) throw new FieldError(field, `there is no seat ${named} at a table of ${players}`);
  }
  if (scores && scores.length !== players) {
    throw new FieldError("scores", `must have one entry for each of the ${players} seats`);
  }
  for (const [field, times] of Object.entries({ skips, passes })) {
    if ((times ?? 0) >= players) throw new FieldError(field, `must be fewer than the ${players} players`);
  }
}

/** @param {CheckedView} view */
function checkCards({ rules, seat, hand, hand_sizes: sizes, top, discards, stock }) {
  const [seen, inPack] = [/** @type {number[]} */ ([]), size(rules.deck)];
  for (const [field, cards] of Object.entries({ hand, top: [top], discards: discards ?? [] })) {
    seen.push(...cards);
    checkPackHas(field, seen, "the view", rules);
  }
  if ((stock ?? 0) > Math.max(inPack, EVERY_CARD.length)) {
    throw new FieldError("stock", `the pack has only ${inPack} cards`);
  }
  if (sizes[seat] !== hand.length) {
    throw new FieldError(
      "hand_sizes",
      `gives seat ${seat} ${sizes[seat]} cards, but hand has ${hand.length}`,
    );
  }
  if (sizes.reduce((total, held) => total + held) >= inPack) {
    throw new FieldError("hand_sizes", `the hands cannot hold more than ${inPack - 1} cards in all`);
  }
}

/**
 * Refuse these cards unless the pack has them all at once.
 * @param {string} field @param {number[]} cards @param {string} where @param {Rules} rules
 */
export function checkPackHas(field, cards, where, { game, deck, naming, isHouse }) {
  /** @type {Map<number, number>} */
  const counts = new Map();
  for (const card of cards) counts.set(card, (counts.get(card) ?? 0) + 1);
  for (const [card, times] of counts) {
    const [name, inPack] = [naming.moves[card], copies(deck, card)];
    if (!inPack) throw new FieldError(field, `${isHouse ? "the pack of these rules" : game} has no ${name}`);
    if (times > inPack) {
      const often = times === 2 ? "twice" : `${times} times`;
      throw new FieldError(field, `${name} appears ${often} in ${where}, but the pack has ${inPack}`);
    }
  }
}

/** @param {CheckedView} view */
function checkLegal({ game, rules, hand, legal }) {
  for (const { move } of legal) {
    const name = rules.naming.moves[move];
    if (move >= rules.actionCount) throw new FieldError("legal", `${name} is not a move of ${game}`);
    if (has(CARDS, move) && !hand.includes(move)) throw new FieldError("legal", `${name} is not in hand`);
  }
}
