// The public half of a turn, as in engine/rules/public.py: what everyone sees of each move, and what follows.

import { common, EMPTY, kindsIn, minus, size, withOne, withoutOne } from "./bags.js";
import {
  bit,
  CALL_CARDS,
  CALL_LAST_CARD,
  CARDS,
  DRAW,
  has,
  MAX_CARDS,
  MAX_SEATS,
  NO_SUIT,
  OF_RANK,
  OF_SUIT,
  PASS,
  rankOf,
  suitOf,
} from "./cards.js";
import { Evidence } from "./evidence.js";
import { skipping } from "./house.js";

/** @import { Rules } from "./house.js" */

const NOBODY = -1;
const LONGEST_RUN = 4;

export class Seat {
  held = 0;
  /** The suit it last named. */
  namedSuit = NO_SUIT;
  /** The suit it last changed away from. */
  leftSuit = NO_SUIT;
  saidLastCard = false;
  saidCards = false;
  /** What the rules prove of its hand, */
  known = new Evidence();
  /** and what holds if no draw was by choice. */
  suspected = new Evidence();

  /** @param {number} held */
  constructor(held) {
    this.forget(held);
  }

  /** Know nothing of the hand but its size. @param {number} held */
  forget(held) {
    this.held = held;
    this.known.forget(held);
    this.suspected.forget(held);
  }

  /** @param {bigint} cards */
  ruleOut(cards) {
    this.known.ruleOut(cards);
    this.suspected.ruleOut(cards);
  }
}

export class PublicTable {
  turn = 0;
  /** @type {"open" | "go_on" | "call"} */
  phase = "open";
  discards = EMPTY;
  debt = 0;
  /** @type {1 | -1} */
  direction = 1;
  skips = 0;
  /** One at a time, in this turn. */
  drawn = 0;
  /** Idle ones, in a row. */
  passes = 0;
  /** Who laid the top card, until a card is taken. */
  laidBy = NOBODY;
  /** How many cards of the top rank they laid in a row. */
  run = 0;

  /** @param {Rules} rules @param {number[]} dealt By seat. @param {number} starter */
  constructor(rules, dealt, starter) {
    this.rules = rules;
    this.seats = dealt.map((held) => new Seat(held));
    this.stock = Math.max(
      dealt.reduce((left, held) => left - held, size(rules.deck) - 1),
      0,
    );
    this.top = starter;
    this.suit = Math.max(suitOf(starter), 0);
  }

  get player() {
    return this.seats[this.turn];
  }

  /** The cards that the seat to move can open with. `only_drawn` and `last_resort` may bar more, unseen. */
  openers() {
    const { wild, wild_on_wild: wildOnWild } = this.rules;
    const barredAsWild = !wildOnWild && has(wild, this.top) ? wild : 0n;
    return (this.debt ? this.answersToDebt() : this.#matching() & ~barredAsWild) & ~this.#barredAsLast();
  }

  answersToDebt() {
    const { cancels, picksUp, stacking } = this.rules;
    if (stacking === "same_rank") return cancels | (picksUp & OF_RANK[rankOf(this.top)]);
    if (stacking === "matching") return cancels | (picksUp & this.#matching());
    return cancels | (stacking ? picksUp : 0n);
  }

  #matching() {
    return OF_SUIT[this.suit] | OF_RANK[rankOf(this.top)] | this.rules.wild;
  }

  /** The cards that keep a player who holds one from opening with a `last_resort` card. */
  #beforeLastResort() {
    return OF_SUIT[this.suit] & kindsIn(this.rules.deck) & ~this.rules.last_resort;
  }

  /** The cards that can follow the one just laid. */
  followers() {
    const cards = this.rules.sets ? OF_RANK[rankOf(this.top)] : 0n;
    const covers = has(this.rules.cover, this.top) ? OF_SUIT[this.suit] | this.rules.wild : 0n;
    return (cards | covers) & ~this.#barredAsLast();
  }

  #barredAsLast() {
    return this.player.held === 1 ? this.rules.cannot_finish : 0n;
  }

  /** Its pick-up and its reverse. Whom it skips shows in the history. */
  seeStarterAct() {
    this.#usePowers(this.top);
    this.skips = 0;
  }

  /** @param {number} seat */
  beginTurn(seat) {
    this.turn = seat;
    this.phase = "open";
    this.skips = this.drawn = 0;
  }

  /** @param {number} card */
  seeCard(card) {
    const { player } = this;
    player.held -= 1;
    player.known.removeCard(card, player.held);
    player.suspected.removeCard(card, player.held);
    if (suitOf(card) !== this.suit || has(this.rules.wild, card)) player.leftSuit = this.suit;
    const inARow = this.laidBy === this.turn && rankOf(card) === rankOf(this.top);
    this.run = inARow ? Math.min(this.run + 1, LONGEST_RUN) : 1;
    this.laidBy = this.turn;

    const absent = CARDS & ~kindsIn(this.rules.deck);
    // An app that reshuffles at another moment may seem to lay more copies than there are.
    this.discards = common(withOne(this.discards, bit(this.top)), withOne(this.rules.deck, absent));
    this.top = card;
    if (suitOf(card) !== NO_SUIT) this.suit = suitOf(card);
    this.phase = "go_on";
    this.passes = 0;
    this.#usePowers(card);
  }

  /** @param {number} card */
  #usePowers(card) {
    const { rules } = this;
    this.debt += rules.pick_up[card];
    if (has(rules.cancels, card)) this.debt = 0;
    if (has(skipping(rules, this.seats.length), card))
      this.skips = Math.min(this.skips + 1, this.seats.length - 1);
    if (has(rules.reverse, card)) this.direction *= -1;
  }

  /** @param {number} suit */
  seeSuit(suit) {
    this.suit = this.player.namedSuit = suit;
  }

  /** The seat to move is about to lay it. That proves something only if it opens as a last resort. @param {number} card */
  learnFromCard(card) {
    const isLastResort = has(this.rules.last_resort, card) && this.phase === "open" && !this.debt;
    if (isLastResort) this.player.ruleOut(this.#beforeLastResort());
  }

  /** The seat to move draws or passes. That proves something only if it had no choice. */
  learnFromDraw() {
    const { player } = this;
    if (has(this.rules.cover, this.top) && this.laidBy === this.turn) return;
    // Older cards are known only by the turn's first draw, when this one was the player's last.
    const wasLast = this.rules.only_drawn && player.held - this.drawn === 1;
    let lacks = this.openers() & ~(wasLast ? this.rules.cannot_finish : 0n);
    // A card of the suit that could not be laid may have barred these.
    if (!this.debt && this.#beforeLastResort() & ~lacks) lacks &= ~this.rules.last_resort;
    player.suspected.ruleOut(lacks);
    if (this.rules.draw_by_choice) return;
    player.known.ruleOut(lacks);
    if (player.namedSuit === this.suit && !this.debt) player.namedSuit = NO_SUIT;
  }

  /** Returns whether it ends the turn. @param {number} move */
  seeDrawOrPass(move) {
    const isFree = this.phase === "open" && !this.debt;
    const opensAgain = this.rules.turn_after_pick_up && this.phase === "open" && !isFree;
    const isIdle = isFree && move === PASS && !this.drawn;
    this.passes = isIdle ? Math.min(this.passes + 1, MAX_SEATS) : 0;
    this.debt = 0;
    if (!(isFree && move === DRAW)) return !opensAgain;
    this.drawn = Math.min(this.drawn + 1, MAX_CARDS);
    return !this.rules.lay_after_draw;
  }

  seeTake() {
    const { player } = this;
    player.held += 1;
    player.saidLastCard = false;
    player.known.addUnknownCard();
    player.suspected.addUnknownCard();
    this.stock = Math.max(this.stock - 1, 0);
    this.laidBy = NOBODY;
  }

  /** The discards become the stock as soon as it is empty. Nobody holds a card with no copy elsewhere. */
  reshuffleIfDue() {
    if (this.stock || !kindsIn(this.discards) || this.rules.empty_stock !== "reshuffle") return;
    const elsewhere = withoutOne(minus(this.rules.deck, this.discards), bit(this.top));
    for (const seat of this.seats) seat.ruleOut(kindsIn(this.discards) & ~kindsIn(elsewhere));
    this.stock = size(this.discards);
    this.discards = EMPTY;
  }

  /** @param {number} call */
  seeCall(call) {
    this.player.saidLastCard ||= call === CALL_LAST_CARD;
    this.player.saidCards = call === CALL_CARDS;
  }
}
