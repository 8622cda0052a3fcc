// What one seat knows, as the numbers that a network reads: to the last bit, those of engine/knowledge/features.py.

import { copies, EMPTY, kindsIn, minus, size, withOne } from "../rules/bags.js";
import {
  bit,
  CALLS,
  CARDS,
  DRAW,
  END,
  EVERY_CARD,
  has,
  MAX_SEATS,
  OF_RANK,
  OF_SUIT,
  range,
  rankOf,
  SEATS_SHOWN,
  setOf,
  SUIT_MOVES,
} from "../rules/cards.js";
import { skipping } from "../rules/house.js";

/** @import { Bag } from "../rules/bags.js" */
/** @import { Evidence } from "../rules/evidence.js" */
/** @import { Table } from "./replay.js" */

/** By feature version. @type {Record<string, number>} */
export const OBSERVATION_SIZES = { 1: 330, 2: 830, 3: 1013 };
export const NEWEST_VERSION = Object.keys(OBSERVATION_SIZES).length;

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
  const far = order.splice(SEATS_SHOWN - 1, players - SEATS_SHOWN); // The previous seat is always shown.
  const pile = seenPile(table);
  const unseen = minus(minus(table.rules.deck, table.hand), pile);
  const parts = {
    ...standardParts(table, order, pile, unseen),
    ...(version > 1 && houseParts(table, table.seats[order[1]].suspected, unseen)),
    ...(version > 2 && furtherParts(table, far)),
  };
  // `flat` and `from` are far slower.
  return new Float32Array(/** @type {any[]} */ ([]).concat(...Object.values(parts)));
}

/** @param {Table} table */
export function seenPile({ discards, top }) {
  return withOne(discards ?? EMPTY, bit(top));
}

/** @param {Table} table @param {number[]} order This seat, then the others in order of play. @param {Bag} pile @param {Bag} unseen */
function standardParts(table, order, pile, unseen) {
  const { legal } = table;
  const [me, ...rivals] = order.map((seat) => table.seats[seat]);
  const guesses = rivals.map((rival) => guessHand(rival.known, unseen, table.rules.wild));
  return {
    hand: copiesByCard(table.hand),
    pile: copiesByCard(pile),
    next_holds: guesses[0].holds,
    previous_holds: guesses[guesses.length - 1].holds,
    top_rank: oneHot(OF_RANK.length, rankOf(table.top)),
    suit: oneHot(4, table.suit),
    seats: seatParts(table, order, SEATS_SHOWN),
    suit_lengths: byRivalAndSuit(guesses.map((guess) => guess.suitLengths)),
    named_suits: byRivalAndSuit(rivals.map((rival) => oneHot(4, rival.namedSuit))),
    left_suits: byRivalAndSuit(rivals.map((rival) => oneHot(4, rival.leftSuit))),
    stock: (table.stock ?? 0) / EVERY_CARD.length,
    debt: (table.debt ?? 0) / 10,
    run: table.run / 4,
    is_match: table.scores !== null && table.target !== null,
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

/** @param {Table} table @param {Evidence} suspected Of the next seat. @param {Bag} unseen */
function houseParts(table, suspected, unseen) {
  const { rules } = table;
  const moves = table.legal !== 0n;
  return {
    in_pack: copiesByCard(rules.deck),
    wild: byCard(rules.wild),
    names_suit: byCard(rules.names_suit),
    pick_up: EVERY_CARD.map((card) => rules.pick_up[card] / 10),
    cancels: byCard(rules.cancels),
    skip: byCard(skipping(rules, table.seats.length)),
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
    stacking: rules.stacking !== false,
    going_on: moves && table.phase === "go_on",
    drawn: moves && table.drawn / 10,
    draws_left: moves && Math.min(Math.max(rules.draw_limit - table.drawn, 0), 10) / 10,
    skips: moves && table.skips / 5,
    passes: moves && table.passes / table.seats.length,
  };
}

/** @param {Table} table @param {number[]} far The seats that the first numbers leave out. */
function furtherParts(table, far) {
  const { rules } = table;
  return {
    cannot_finish: byCard(rules.cannot_finish),
    last_resort: byCard(rules.last_resort),
    points: EVERY_CARD.map((card) => rules.points[card] / 50),
    far_seats: seatParts(table, far, MAX_SEATS - SEATS_SHOWN),
    uno: rules.game === "uno",
    starter_acts: rules.starter_acts,
    turn_after_pick_up: rules.turn_after_pick_up,
    wild_on_wild: rules.wild_on_wild,
    only_drawn: rules.only_drawn,
    stacks_same_rank: rules.stacking === "same_rank",
    stacks_matching: rules.stacking === "matching",
    reverse_skips: rules.reverse_skips,
    target: (table.target ?? rules.target) / 500,
  };
}

/** `seated`, `hand_sizes` and `scores`, each of so many `slots`. @param {Table} table @param {number[]} seats @param {number} slots */
function seatParts({ hand_sizes: sizes, scores, target }, seats, slots) {
  const parts = [
    seats.map(() => 1),
    seats.map((seat) => sizes[seat] / 10),
    scores && target ? seats.map((seat) => scores[seat] / target) : [],
  ];
  return parts.flatMap((values) => range(0, slots).map((place) => values[place] ?? 0));
}

/**
 * The copies of each card that a rival is expected to hold, and its expected cards of each suit, in tens.
 *
 * Were the groups dealt oldest first, each would take an even share of the cards that it allows and
 * the older ones left. A copy's chance therefore depends only on the oldest group that allows it.
 * @param {Evidence} hand @param {Bag} unseen @param {bigint} wild
 */
function guessHand({ groups }, unseen, wild) {
  const unseenCopies = copiesByCard(unseen);
  let holds = EVERY_CARD.map(() => 0);
  const suitLengths = new Float32Array(4);
  let older = groups.reduce((held, group) => held + group.size, 0);
  let escapes = 1;
  for (const [index, group] of [...groups.entries()].reverse()) {
    const allowed = kindsIn(unseen) & ~group.lacks;
    older -= group.size;
    escapes *= 1 - group.size / Math.max(size(unseen, allowed) - older, group.size);
    holds = EVERY_CARD.map((card, slot) =>
      has(allowed, card) ? unseenCopies[slot] * (1 - escapes) : holds[slot],
    );

    const onlyHere = index > 0 ? allowed & groups[index - 1].lacks : allowed;
    for (const [suit, cards] of OF_SUIT.entries()) {
      suitLengths[suit] += Math.fround(size(unseen, onlyHere & cards & ~wild) * ((1 - escapes) * 0.1));
    }
  }
  return { holds, suitLengths: [...suitLengths] };
}

/** The pack by id, then the two Jokers. @param {bigint} cards */
function byCard(cards) {
  return EVERY_CARD.map((card) => has(cards, card));
}

/** @param {Bag} bag */
function copiesByCard(bag) {
  return EVERY_CARD.map((card) => copies(bag, card));
}

/** @param {number} length @param {number} hot */
function oneHot(length, hot) {
  return range(0, length).map((index) => Number(index === hot));
}

/** @param {number[][]} values */
function byRivalAndSuit(values) {
  return range(0, SEATS_SHOWN - 1).flatMap((place) => values[place] ?? [0, 0, 0, 0]);
}
