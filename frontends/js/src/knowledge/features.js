// What one seat knows, as the numbers that a network reads: to the last bit, those of engine/knowledge/features.py.

import {
  bit,
  CALLS,
  CARDS,
  count,
  DRAW,
  END,
  EVERY_CARD,
  has,
  MAX_CARDS,
  MAX_SEATS,
  OF_RANK,
  OF_SUIT,
  range,
  rankOf,
  setOf,
  SUIT_MOVES,
} from "../rules/cards.js";

/** @import { Evidence } from "../rules/evidence.js" */
/** @import { Table } from "./replay.js" */

/** By feature version. @type {Record<string, number>} */
export const OBSERVATION_SIZES = { 1: 330, 2: 830 };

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

/** @param {Table} table @param {number} version */
export function observation(table, version) {
  const players = table.seats.length;
  const order = range(0, players).map(
    (place) => (table.seat + place * (table.direction ?? 1) + players) % players,
  );
  const pile = bit(table.top) | (table.discards ?? 0n);
  const unseen = table.rules.deck & ~table.hand & ~pile;
  const parts = {
    ...standardParts(table, order, pile, unseen),
    ...(version > 1 && houseParts(table, table.seats[order[1]].suspected, unseen)),
  };
  // `flat` and `from` are far slower.
  return new Float32Array(/** @type {any[]} */ ([]).concat(...Object.values(parts)));
}

/** @param {Table} table @param {number[]} order This seat, then the others in order of play. @param {bigint} pile @param {bigint} unseen */
function standardParts(table, order, pile, unseen) {
  const { legal, scores, target } = table;
  const [me, ...rivals] = order.map((seat) => table.seats[seat]);
  const guesses = rivals.map((rival) => guessHand(rival.known, unseen, table.rules.wild));
  const match = scores !== null && target !== null;
  return {
    hand: byCard(table.hand),
    pile: byCard(pile),
    next_holds: guesses[0].holds,
    previous_holds: guesses[guesses.length - 1].holds,
    top_rank: oneHot(OF_RANK.length, rankOf(table.top)),
    suit: oneHot(4, table.suit),
    seated: bySeat(order.map(() => 1)),
    hand_sizes: bySeat(order.map((seat) => table.hand_sizes[seat] / 10)),
    scores: bySeat(match ? order.map((seat) => scores[seat] / target) : []),
    suit_lengths: byRivalAndSuit(guesses.map((guess) => guess.suitLengths)),
    named_suits: byRivalAndSuit(rivals.map((rival) => oneHot(4, rival.namedSuit))),
    left_suits: byRivalAndSuit(rivals.map((rival) => oneHot(4, rival.leftSuit))),
    stock: (table.stock ?? 0) / MAX_CARDS,
    debt: (table.debt ?? 0) / 10,
    run: table.run / 4,
    is_match: match,
    manual_calls: table.calls === "manual",
    said_last_card: me.saidLastCard,
    said_cards: me.saidCards,
    to_move: legal !== 0n,
    may_name: (legal & SUIT_MOVES) !== 0n,
    may_go_on: (legal & CARDS) !== 0n && (legal & CLOSING_MOVES) !== 0n,
    may_call: (legal & CALLS) !== 0n,
    missing: OPTIONAL_KEYS.map((key) => table[key] === null),
  };
}

/** @param {Table} table @param {Evidence} suspected Of the next seat. @param {bigint} unseen */
function houseParts(table, suspected, unseen) {
  const { rules } = table;
  const moves = table.legal !== 0n;
  return {
    in_pack: byCard(rules.deck),
    wild: byCard(rules.wild),
    names_suit: byCard(rules.names_suit),
    pick_up: EVERY_CARD.map((card) => rules.pick_up[card] / 10),
    cancels: byCard(rules.cancels),
    skip: byCard(rules.skip),
    reverse: byCard(rules.reverse),
    cover: byCard(rules.cover),
    next_suspected: guessHand(suspected, unseen, rules.wild).holds,
    black_jack: rules.game === "black_jack",
    deal: rules.cardsEach / 10,
    draw_limit: 1 / rules.draw_limit,
    draw_by_choice: rules.draw_by_choice,
    lay_after_draw: rules.lay_after_draw,
    reshuffles: rules.empty_stock === "reshuffle",
    pass_ends_hand: rules.empty_stock === "end",
    sets: rules.sets,
    stacking: rules.stacking,
    going_on: moves && table.phase === "go_on",
    drawn: moves && table.drawn / 10,
    draws_left: moves && Math.min(Math.max(rules.draw_limit - table.drawn, 0), 10) / 10,
    skips: moves && table.skips / 5,
    passes: moves && table.passes / table.seats.length,
  };
}

/**
 * The chance that a rival holds each card, and its expected cards of each suit, in tens.
 *
 * Were the groups dealt oldest first, each would take an even share of the cards that it allows and
 * the older ones left. A card's chance therefore depends only on the oldest group that allows it.
 * @param {Evidence} hand @param {bigint} unseen @param {bigint} wild
 */
function guessHand({ groups }, unseen, wild) {
  let holds = EVERY_CARD.map(() => 0);
  const suitLengths = new Float32Array(4);
  let older = groups.reduce((held, group) => held + group.size, 0);
  let escapes = 1;
  for (const [index, { size, lacks }] of [...groups.entries()].reverse()) {
    const allowed = unseen & ~lacks;
    older -= size;
    escapes *= 1 - size / Math.max(count(allowed) - older, size);
    holds = EVERY_CARD.map((card, slot) => (has(allowed, card) ? 1 - escapes : holds[slot]));

    const onlyHere = index > 0 ? allowed & groups[index - 1].lacks : allowed;
    for (const [suit, cards] of OF_SUIT.entries()) {
      suitLengths[suit] += Math.fround((count(onlyHere & cards & ~wild) * (1 - escapes)) / 10);
    }
  }
  return { holds, suitLengths: [...suitLengths] };
}

/** The pack by id, then the two Jokers. @param {bigint} cards */
function byCard(cards) {
  return EVERY_CARD.map((card) => has(cards, card));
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
