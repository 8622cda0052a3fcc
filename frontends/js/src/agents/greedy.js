// As much of `greedy`, in agents/bots/baselines.py, as stands in for a Crazy Eights network that lacks a legal move.

import { size } from "../rules/bags.js";
import {
  bit,
  CALL_CARDS,
  CALL_LAST_CARD,
  CARDS,
  FIRST_SUIT_MOVE,
  has,
  members,
  OF_SUIT,
  SUIT_MOVES,
} from "../rules/cards.js";

/** @param {import("../knowledge/replay.js").Table} table @param {() => number} random Breaks ties. */
export function greedyMove({ legal, hand, rules: { wild, points } }, random) {
  const candidates = members(
    legal & CARDS & ~wild ||
      legal & CARDS ||
      legal & SUIT_MOVES ||
      legal & bit(CALL_LAST_CARD) ||
      legal & ~bit(CALL_CARDS) ||
      legal,
  );
  const worths = candidates.map((move) => {
    if (has(SUIT_MOVES, move)) return size(hand, OF_SUIT[move - FIRST_SUIT_MOVE] & ~wild);
    return has(CARDS, move) ? points[move] : 0;
  });
  const best = candidates.filter((_, index) => worths[index] === Math.max(...worths));
  return best[Math.floor(random() * best.length)];
}
