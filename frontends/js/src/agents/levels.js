// A learned opponent's levels, as in agents/networks/levels.py. The lower ones are weaker as people are.

import { seenPile } from "../knowledge/features.js";
import { kindsIn, size } from "../rules/bags.js";
import {
  bit,
  CALL_LAST_CARD,
  CALL_NONE,
  CARDS,
  END,
  FIRST_SUIT_MOVE,
  has,
  members,
  OF_RANK,
  OF_SUIT,
  setOf,
  SUIT_MOVES,
  suitOf,
} from "../rules/cards.js";
import { Seat } from "../rules/public.js";
import { score, withoutAbsentSuits } from "./learned.js";

/** @import { Table } from "../knowledge/replay.js" */

const APPEAL_OF_CLOSING = 1000;

export const LEVELS = Object.freeze(/** @type {const} */ (["easy", "medium", "hard"]));

/** How each level scores a decision. */
export const SCORING = {
  easy: frail({ forgets: 1, lapses: 0.95 }),
  medium: frail({ forgets: 0.5, lapses: 0.2 }),
  hard: score,
};

/**
 * On a share of its moves it `forgets` the history and the pile. On a share it `lapses`, and makes the
 * obvious move. One roll decides both, so a lapse is also forgetful.
 * @param {{ forgets: number, lapses: number }} frailty @returns {typeof score}
 */
function frail({ forgets, lapses }) {
  return async (file, table, random) => {
    const roll = random();
    const thought = await score(file, roll < forgets ? forgotten(table) : table, random);
    const reasonable = withoutAbsentSuits(file, table, reasonableMoves(table));
    const kept = [...thought.logits].filter(([move]) => has(reasonable, move));
    const isObvious = roll < lapses || kept.length === 0;
    return { ...thought, logits: new Map(isObvious ? [[obviousMove(table, reasonable), 0]] : kept) };
  };
}

/** @param {Table} table @returns {Table} */
function forgotten(table) {
  return {
    ...table,
    history: null,
    discards: null,
    run: 0,
    seats: table.hand_sizes.map((held) => new Seat(held)),
  };
}

/** @param {Table} table */
function reasonableMoves(table) {
  const [legal, hand, { wild }] = [keepingAFinisher(table), kindsIn(table.hand), table.rules];
  const canGoOut = table.phase === "go_on" && OF_RANK.some((cards) => (hand & ~cards) === 0n);
  const heldSuits = members(hand & ~wild).map((card) => FIRST_SUIT_MOVE + suitOf(card));
  const ordinary = (CARDS & ~wild) | setOf([END, CALL_LAST_CARD, ...heldSuits]);
  const inOrder = [canGoOut ? hand : 0n, ordinary, SUIT_MOVES, wild | bit(CALL_NONE)];
  return legal & (inOrder.find((moves) => legal & moves) ?? legal);
}

/** Under `cannot_finish`, keep back the hand's last card that may finish, if another can be laid. @param {Table} table */
function keepingAFinisher({ legal, hand, rules }) {
  const others = rules.cannot_finish;
  return size(hand, ~others) === 1 && legal & others ? legal & (others | ~CARDS) : legal;
}

/** @param {Table} table @param {bigint} moves */
function obviousMove(table, moves) {
  return members(moves).reduce((best, move) => (appeal(table, move) > appeal(table, best) ? move : best));
}

/**
 * A beginner lays one card a turn, of a suit that is little in sight, and names their longest suit.
 * @param {Table} table @param {number} move
 */
function appeal(table, move) {
  const { hand, target, rules } = table;
  if (has(SUIT_MOVES, move))
    return APPEAL_OF_CLOSING + size(hand, OF_SUIT[move - FIRST_SUIT_MOVE] & ~rules.wild);
  if (!has(CARDS & ~rules.wild, move)) return APPEAL_OF_CLOSING; // It is `end`, or all the moves are wild cards.
  const suit = OF_SUIT[suitOf(move)];
  const inSight = size(hand, suit & ~rules.wild) + size(seenPile(table), suit);
  return (target === null ? 0 : rules.points[move]) - inSight;
}
