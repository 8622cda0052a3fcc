// What one seat knows, as the numbers that a network reads: to the last bit, those of engine/features.py.

import {
  CALLS,
  CARDS,
  count,
  DRAW,
  END,
  EVERY_CARD,
  GAMES,
  has,
  MAX_CARDS,
  MAX_SEATS,
  OF_RANK,
  OF_SUIT,
  range,
  rankOf,
  setOf,
  SUIT_MOVES,
} from "./cards.js";

/** @import { KnownSeat } from "./knowledge.js" */
/** @import { Replay } from "./replay.js" */
/** @import { CheckedView } from "./view.js" */

export const FEATURE_VERSION = 1;

const OPTIONAL_KEYS = /** @type {const} */ ([
  "discards",
  "history",
  "stock",
  "scores",
  "debt",
  "direction",
  "calls",
]);
const CLOSING_MOVES = SUIT_MOVES | setOf([END, DRAW]);

/** @param {CheckedView} view @param {Replay} replay @param {bigint} legal */
export function observation(view, replay, legal) {
  const { deck, wilds } = GAMES[view.game];
  const hand = setOf(view.hand);
  const pile = setOf([view.top, ...(view.discards ?? [])]);
  const players = view.hand_sizes.length;
  const inOrderOfPlay = range(0, players).map(
    (place) => (view.seat + place * (view.direction ?? 1) + players) % players,
  );
  const [me, ...rivals] = inOrderOfPlay.map((seat) => replay.seats[seat]);
  const guesses = rivals.map((rival) => guessHand(rival, deck & ~hand & ~pile, wilds));
  const { scores, target } = view;
  const match = scores !== null && target !== null;

  const parts = {
    hand: EVERY_CARD.map((card) => has(hand, card)),
    pile: EVERY_CARD.map((card) => has(pile, card)),
    next_holds: guesses[0].holds,
    previous_holds: guesses[guesses.length - 1].holds,
    top_rank: oneHot(OF_RANK.length, rankOf(view.top)),
    suit: oneHot(4, view.suit),
    seated: bySeat(inOrderOfPlay.map(() => 1)),
    hand_sizes: bySeat(inOrderOfPlay.map((seat) => view.hand_sizes[seat] / 10)),
    scores: bySeat(match ? inOrderOfPlay.map((seat) => scores[seat] / target) : []),
    suit_lengths: byRivalAndSuit(guesses.map((guess) => guess.suitLengths)),
    named_suits: byRivalAndSuit(rivals.map((rival) => oneHot(4, rival.namedSuit))),
    left_suits: byRivalAndSuit(rivals.map((rival) => oneHot(4, rival.leftSuit))),
    stock: (view.stock ?? 0) / MAX_CARDS,
    debt: (view.debt ?? 0) / 10,
    run: replay.laidBy === view.seat ? replay.run / 4 : 0,
    is_match: match,
    manual_calls: view.calls === "manual",
    said_last_card: me.saidLastCard,
    said_cards: me.saidCards,
    to_move: legal !== 0n,
    may_name: (legal & SUIT_MOVES) !== 0n,
    may_go_on: (legal & CARDS) !== 0n && (legal & CLOSING_MOVES) !== 0n,
    may_call: (legal & CALLS) !== 0n,
    missing: OPTIONAL_KEYS.map((key) => view[key] === null),
  };
  return Float32Array.from(Object.values(parts).flat(), Number);
}

/**
 * The chance that a rival holds each card, and its expected cards of each suit, in tens.
 *
 * Were the groups dealt oldest first, each would take an even share of the cards that it allows and
 * the older ones left. A card's chance therefore depends only on the oldest group that allows it.
 * @param {KnownSeat} rival @param {bigint} unseen @param {bigint} wilds
 */
function guessHand({ groups, held }, unseen, wilds) {
  let holds = EVERY_CARD.map(() => 0);
  const suitLengths = new Float32Array(4);
  let older = held;
  let escapes = 1;
  for (const [index, { size, lacks }] of [...groups.entries()].reverse()) {
    const allowed = unseen & ~lacks;
    older -= size;
    escapes *= 1 - size / Math.max(count(allowed) - older, size);
    holds = EVERY_CARD.map((card, slot) => (has(allowed, card) ? 1 - escapes : holds[slot]));

    const onlyHere = index > 0 ? allowed & groups[index - 1].lacks : allowed;
    for (const [suit, cards] of OF_SUIT.entries()) {
      suitLengths[suit] += Math.fround((count(onlyHere & cards & ~wilds) * (1 - escapes)) / 10);
    }
  }
  return { holds, suitLengths: [...suitLengths] };
}

/** @param {number} size @param {number} hot */
function oneHot(size, hot) {
  return range(0, size).map((index) => Number(index === hot));
}

/** @param {number[]} values */
function bySeat(values) {
  return range(0, MAX_SEATS).map((place) => values[place] ?? 0);
}

/** @param {number[][]} values */
function byRivalAndSuit(values) {
  return range(0, MAX_SEATS - 1).flatMap((place) => values[place] ?? [0, 0, 0, 0]);
}
