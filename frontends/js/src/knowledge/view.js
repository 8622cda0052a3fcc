// A view, as a frontend may write it. It accepts and refuses what engine/knowledge/view.py does.

import { CALL_NONE, CARDS, count, END, has, MAX_CARDS, MAX_SEATS, PENALTY } from "../rules/cards.js";
import { ACTION_COUNTS, GAMES, rulesOf } from "../rules/house.js";
import { MOVES, parseCard, parseMove, parseSuit } from "../rules/names.js";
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

export const MAX_HISTORY = 10_000;
const MAX_POINTS = 1_000_000;
export const EVENTS = [...MOVES, "penalty"];
/** They tell where a turn closed, but also hint at hidden cards, so no network is shown them. */
export const SILENT = [END, CALL_NONE];

const seatNumber = wholeNumber(0, MAX_SEATS - 1);
const cardCount = wholeNumber(0, MAX_CARDS);
export const readEvent = objectOf({
  seat: seatNumber,
  move: (text) => (wordIn(text) === "penalty" ? PENALTY : parseMove(text)),
  took: optional(cardCount),
});
const readEvents = listOf(readEvent, MAX_HISTORY);
const VIEW_KEYS = {
  game: oneOf(...GAMES),
  seat: seatNumber,
  hand: listOf(parseCard, MAX_CARDS),
  hand_sizes: listOf(cardCount, MAX_SEATS),
  top: parseCard,
  suit: parseSuit,
  legal: listOf((text) => ({ move: parseMove(text), spelling: String(text) }), MOVES.length),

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
const TURN_KEYS = {
  phase: optional(oneOf("open", "go_on", "call")),
  drawn: optional(cardCount),
  skips: optional(seatNumber),
  passes: optional(seatNumber),
};
const [readView, readTurn] = [objectOf(VIEW_KEYS), objectOf(TURN_KEYS)];
/** Were one of these ignored, the opponent would play by the wrong rules or with no memory. */
const KEYS_MEANT = new Map(
  Object.keys({ ...VIEW_KEYS, ...TURN_KEYS }).map((key) => [squashed(key), key]),
).set("rules", "house_rules");

/** @typedef {ReturnType<typeof readEvent>} CheckedEvent */
/** @typedef {ReturnType<typeof withRules>} CheckedView Cards and moves are ids, and a missing key is null. */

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
  const view = readView(given);
  // An app may have a `phase` of its own, which counts only beside house rules.
  const turn = readTurn(view.house_rules === null ? {} : given);
  const players = view.hand_sizes.length;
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
  if (meant !== key) throw new FieldError(key, `the key is spelled ${meant}`);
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
function checkCards({ rules, seat, hand, hand_sizes: sizes, top, discards }) {
  const seen = new Set();
  for (const [field, cards] of Object.entries({ hand, top: [top], discards: discards ?? [] })) {
    for (const card of cards) {
      checkInPack(field, card, rules);
      if (seen.has(card)) throw new FieldError(field, `${MOVES[card]} appears twice in the view`);
      seen.add(card);
    }
  }
  if (sizes[seat] !== hand.length) {
    throw new FieldError(
      "hand_sizes",
      `gives seat ${seat} ${sizes[seat]} cards, but hand has ${hand.length}`,
    );
  }
  if (sizes.reduce((total, size) => total + size) >= count(rules.deck)) {
    throw new FieldError(
      "hand_sizes",
      `the hands cannot hold more than ${count(rules.deck) - 1} cards in all`,
    );
  }
}

/** @param {string} field @param {number} card @param {CheckedView["rules"]} rules */
export function checkInPack(field, card, { game, deck, isHouse }) {
  if (has(deck, card)) return;
  throw new FieldError(field, `${isHouse ? "the pack of these rules" : game} has no ${MOVES[card]}`);
}

/** @param {CheckedView} view */
function checkLegal({ game, rules, hand, legal }) {
  for (const { move } of legal) {
    if (move >= ACTION_COUNTS[game] && !rules.isHouse) {
      throw new FieldError("legal", `${MOVES[move]} is not a move of ${game}`);
    }
    if (has(CARDS, move) && !hand.includes(move))
      throw new FieldError("legal", `${MOVES[move]} is not in hand`);
  }
}
