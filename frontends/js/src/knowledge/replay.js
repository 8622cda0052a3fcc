// From a view back to a table, by watching its history again, as in engine/knowledge/replay.py.

import { bagOf, common, EMPTY, minus, size } from "../rules/bags.js";
import {
  bit,
  CALL_CARDS,
  CALL_LAST_CARD,
  CALLS,
  CARDS,
  DRAW,
  DRAW_OR_PASS,
  END,
  EVERY_CARD,
  FIRST_SUIT_MOVE,
  has,
  NO_SUIT,
  PENALTY,
  setOf,
  SILENT,
  SUIT_MOVES,
} from "../rules/cards.js";
import { skipping } from "../rules/house.js";
import { PublicTable } from "../rules/public.js";

/** @import { Rules } from "../rules/house.js" */
/** @import { CheckedEvent, CheckedView } from "./view.js" */
/** @typedef {ReturnType<typeof withEverySeat>} Table */

const CLOSED = "call"; // Nothing but a call can still belong to the turn.

/** A table that watches a hand, one event at a time. Any history is safe, however impossible. */
export class Replay extends PublicTable {
  /** @type {PublicTable["phase"]} */
  phase = CLOSED;
  #topIsKnown;
  #isAtTheDeal = true;

  /** @param {Rules} rules @param {number[]} dealt By seat. @param {number | null} starter */
  constructor(rules, dealt, starter) {
    super(rules, dealt, starter ?? 0);
    this.#topIsKnown = starter !== null;
    if (this.#topIsKnown && rules.starter_acts) this.seeStarterAct();
  }

  /** @param {CheckedEvent} event */
  watch(event) {
    // Otherwise the hand began from a position, whose top card does not act.
    if (this.#isAtTheDeal && !this.#meetsDebt(event)) this.debt = 0;
    this.#isAtTheDeal = false;
    if (!this.#belongsToTurn(event)) this.beginTurn(event.seat);
    this.#watchMove(event.move);
    for (let left = Math.min(cardsGained(event), mostHeld(this.rules) - this.player.held); left > 0; left--) {
      this.seeTake();
      this.reshuffleIfDue();
    }
  }

  /** Take these figures. Cards that are in no hand and not in the pile are stock. @param {number[]} sizes @param {number} debt */
  correct(sizes, debt) {
    this.#isAtTheDeal = false;
    this.debt = debt;
    for (const [seat, player] of this.seats.entries()) player.forget(sizes[seat]);
    const free = cardsFree(this.rules, sizes);
    if (free <= size(this.discards) && this.rules.empty_stock === "reshuffle") this.discards = EMPTY;
    this.stock = Math.max(free - size(this.discards), 0);
  }

  /** @param {CheckedEvent} event */
  #meetsDebt(event) {
    if (event.move === DRAW) return cardsGained(event) === Math.min(this.debt, this.stock);
    return has(this.rules.cancels | (this.rules.stacking ? this.rules.picksUp : 0n), event.move);
  }

  /** A turn can close in silence, and after a skip the same seat may open the next. @param {CheckedEvent} event */
  #belongsToTurn({ seat, move }) {
    if (seat !== this.turn) return false;
    if (!has(CARDS | DRAW_OR_PASS, move) || this.phase === "open") return true;
    const allowed = this.followers() | (has(this.rules.cover, this.top) ? DRAW_OR_PASS : 0n);
    return this.phase === "go_on" && has(allowed, move);
  }

  /** @param {number} move */
  #watchMove(move) {
    if (move === PENALTY) {
      this.player.saidCards = false;
    } else if (has(CARDS, move)) {
      this.#watchCard(move);
    } else if (has(DRAW_OR_PASS, move)) {
      if (this.#topIsKnown) this.learnFromDraw();
      if (this.seeDrawOrPass(move)) this.phase = CLOSED;
    } else {
      if (has(SUIT_MOVES, move)) this.seeSuit(move - FIRST_SUIT_MOVE);
      if (move === CALL_LAST_CARD || move === CALL_CARDS) this.seeCall(move);
      this.phase = CLOSED;
    }
  }

  /** @param {number} card */
  #watchCard(card) {
    this.player.held = Math.max(this.player.held, 1);
    if (this.#topIsKnown) this.learnFromCard(card);
    this.seeCard(card);
    if (!this.#topIsKnown) {
      this.discards = EMPTY;
      this.player.leftSuit = NO_SUIT;
    }
    this.#topIsKnown = true;
    this.reshuffleIfDue();
  }
}

/**
 * All that the view's seat knows. A key that nothing tells is null.
 * @param {CheckedView} view @param {boolean} infer Whether a whole history stands in for the keys that follow from it.
 */
export function tableOf(view, infer = true) {
  const table = withEverySeat(view, infer);
  const staying = [...view.hand_sizes.keys()].filter((seat) => view.hand_sizes[seat] || seat === view.seat);
  const someHaveLeft = table.legal && staying.length >= 2 && staying.length < table.seats.length;
  return someHaveLeft ? seatingOnly(staying, table) : table;
}

/** The discards, but for any copies that the view shows elsewhere. @param {CheckedView} view @param {Replay} replay */
export function pileOf({ rules, hand, top }, replay) {
  return common(replay.discards, minus(rules.deck, bagOf([...hand, top])));
}

/** How many cards are in no hand and not on top. @param {Rules} rules @param {number[]} sizes */
export function cardsFree(rules, sizes) {
  return sizes.reduce((left, held) => left - held, size(rules.deck) - 1);
}

/** Even in a history that is impossible. @param {Rules} rules */
function mostHeld(rules) {
  return Math.max(size(rules.deck), EVERY_CARD.length);
}

/** @param {CheckedView} view */
function replayed({ rules, hand_sizes: sizes, starter, history }) {
  const dealt = [...sizes];
  for (const event of history ?? []) dealt[event.seat] -= cardsGained(event);
  const possible = dealt.map((held) => Math.min(Math.max(held, 0), mostHeld(rules)));
  const replay = new Replay(rules, possible, starter);
  for (const event of history ?? []) replay.watch(event);
  for (const [seat, player] of replay.seats.entries()) {
    if (player.held !== sizes[seat]) player.forget(sizes[seat]);
  }
  return replay;
}

/** @param {CheckedView} view @param {boolean} infer */
function withEverySeat(view, infer) {
  const replay = replayed(view);
  const isWhole = infer && view.history !== null && view.starter !== null && replay.top === view.top;
  const discards = view.discards ? bagOf(view.discards) : isWhole ? pileOf(view, replay) : null;
  const unplaced = cardsFree(view.rules, view.hand_sizes) - size(discards ?? EMPTY);
  return {
    ...view,
    hand: bagOf(view.hand),
    legal: legalIn(view),
    discards,
    stock: view.stock ?? (isWhole ? Math.max(unplaced, 0) : null),
    debt: view.debt ?? (isWhole ? replay.debt : null),
    direction: view.direction ?? (isWhole ? replay.direction : null),
    seats: replay.seats,
    run: replay.laidBy === view.seat ? replay.run : 0,
    ...turnInProgress(view, replay),
  };
}

/**
 * The others have gone out or left, and the hand goes on. The history begins after their last move.
 * @param {number[]} staying @param {Table} table @returns {Table}
 */
function seatingOnly(staying, table) {
  /** @template T @param {T[]} bySeat */
  const kept = (bySeat) => staying.map((seat) => bySeat[seat]);
  const events = table.history?.map((event) => ({ ...event, seat: staying.indexOf(event.seat) }));
  const lastOfOthers = events?.findLastIndex(({ seat, move }) => seat < 0 && !SILENT.includes(move)) ?? -1;
  return {
    ...table,
    seat: staying.indexOf(table.seat),
    seats: kept(table.seats),
    hand_sizes: kept(table.hand_sizes),
    scores: table.scores && kept(table.scores),
    history: events?.slice(lastOfOthers + 1) ?? null,
    skips: Math.min(table.skips, staying.length - 1),
    passes: Math.min(table.passes, staying.length - 1),
  };
}

/** @param {CheckedView} view */
function legalIn(view) {
  return setOf(view.legal.map(({ move }) => move));
}

/** @param {CheckedEvent} event */
export function cardsGained({ move, took }) {
  if (move === DRAW || move === PENALTY) return took ?? 1;
  return has(CARDS, move) ? -1 : 0;
}

/**
 * As the view states it, or else as its legal moves and its history tell it.
 * @param {CheckedView} view @param {Replay} replay
 */
export function turnInProgress(view, replay) {
  const [{ rules }, legal] = [view, legalIn(view)];
  const isMine = replay.turn === view.seat;
  const mayChooseToDraw = rules.draw_by_choice || !rules.isHouse; // An app may allow it unannounced.
  const showsACover = legal & CARDS && legal & DRAW_OR_PASS && !mayChooseToDraw;
  const owesACover = has(rules.cover, view.top) && (showsACover || (isMine && replay.phase === "go_on"));
  const phase =
    view.phase ?? (legal & CALLS ? "call" : owesACover || legal & (SUIT_MOVES | bit(END)) ? "go_on" : "open");

  const goesOn = isMine && (phase !== "open" || replay.phase === "open");
  const topSkips = phase !== "open" && has(skipping(rules, replay.seats.length), view.top);
  return {
    phase,
    drawn: view.drawn ?? (goesOn ? replay.drawn : 0),
    skips: view.skips ?? Math.max(goesOn ? replay.skips : 0, Number(topSkips)),
    passes: view.passes ?? Math.min(replay.passes, replay.seats.length - 1),
  };
}
