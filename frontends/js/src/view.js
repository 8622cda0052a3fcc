// A view, as a frontend may write it. It accepts and refuses what engine/view.py does.

import { CARDS, count, GAMES, has, MAX_CARDS, MAX_SEATS, PENALTY } from "./cards.js";
import { FieldError, listOf, objectOf, oneOf, optional, wholeNumber } from "./fields.js";
import { MOVES, parseCard, parseMove, parseSuit } from "./names.js";

const MAX_HISTORY = 10_000;
const MAX_POINTS = 1_000_000;

const seatNumber = wholeNumber(0, MAX_SEATS - 1);
const cardCount = wholeNumber(0, MAX_CARDS);
const readEvent = objectOf({
  seat: seatNumber,
  move: (text) =>
    typeof text === "string" && text.trim().toLowerCase() === "penalty" ? PENALTY : parseMove(text),
  took: optional(cardCount),
});
const readView = objectOf({
  game: oneOf("crazy_eights", "black_jack"),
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
  history: optional(listOf(readEvent, MAX_HISTORY)),
});

/** @typedef {ReturnType<typeof readEvent>} CheckedEvent */
/** @typedef {ReturnType<typeof readView>} CheckedView Cards and moves are ids, and a missing key is null. */

/** Check a view. A `RangeError` names the field at fault. @param {unknown} given */
export function parseView(given) {
  try {
    const view = readView(given);
    checkSeats(view);
    checkCards(view);
    checkLegal(view);
    return view;
  } catch (error) {
    throw error instanceof RangeError ? new RangeError(`bad view: ${error.message}`) : error;
  }
}

/** @param {CheckedView} view */
function checkSeats({ game, seat, turn, history, scores, hand_sizes: { length: players } }) {
  if (players < 2 || players > GAMES[game].seats) {
    throw new FieldError("hand_sizes", `${game} seats 2 to ${GAMES[game].seats}, not ${players}`);
  }
  const lastMover = (history ?? []).reduce((last, event) => Math.max(last, event.seat), 0);
  for (const [field, named] of Object.entries({ seat, turn: turn ?? 0, history: lastMover })) {
    if (named >= players) throw new FieldError(field, `there is no seat ${named} at a table of ${players}`);
  }
  if (scores && scores.length !== players) {
    throw new FieldError("scores", `must have one entry for each of the ${players} seats`);
  }
}

/** @param {CheckedView} view */
function checkCards({ game, seat, hand, hand_sizes: sizes, top, discards }) {
  const { deck } = GAMES[game];
  const seen = new Set();
  for (const [field, cards] of Object.entries({ hand, top: [top], discards: discards ?? [] })) {
    for (const card of cards) {
      if (!has(deck, card)) throw new FieldError(field, `${game} has no ${MOVES[card]}`);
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
  if (sizes.reduce((total, size) => total + size) >= count(deck)) {
    throw new FieldError("hand_sizes", `the hands cannot hold more than ${count(deck) - 1} cards in all`);
  }
}

/** @param {CheckedView} view */
function checkLegal({ game, hand, legal }) {
  for (const { move } of legal) {
    if (move >= GAMES[game].actions) throw new FieldError("legal", `${MOVES[move]} is not a move of ${game}`);
    if (has(CARDS, move) && !hand.includes(move))
      throw new FieldError("legal", `${MOVES[move]} is not in hand`);
  }
}
