// A view's last events as the numbers that a network reads, as `history_of` gives them in Python.

import { SILENT } from "../rules/cards.js";
import { cardsGained } from "./replay.js";

/** @import { CheckedView } from "./view.js" */

const [LENGTH, WIDTH] = [64, 3];
export const HISTORY_SHAPE = [LENGTH, WIDTH];

/**
 * For each event, newest last: its seat counted upwards from the observer's, its id, and the cards taken.
 * Rows of -1 fill the front.
 * @param {Pick<CheckedView, "history" | "seat" | "hand_sizes">} view
 */
export function historyOf({ history, seat, hand_sizes: { length: players } }) {
  const events = (history ?? []).filter(({ move }) => !SILENT.includes(move)).slice(-LENGTH);
  const numbers = events.flatMap((event) => [
    (event.seat - seat + players) % players,
    event.move,
    Math.max(cardsGained(event), 0),
  ]);
  const rows = new Float64Array(LENGTH * WIDTH).fill(-1);
  rows.set(numbers, rows.length - numbers.length);
  return rows;
}
