// A hand's bookkeeping, as in engine/knowledge/memory.py: told what everyone saw, it writes the views.

import {
  CALL_NONE,
  CARDS,
  count,
  DRAW,
  END,
  has,
  MAX_SEATS,
  members,
  PENALTY,
  SUITS,
} from "../rules/cards.js";
import { GAMES, rulesOf } from "../rules/house.js";
import { MOVES, parseCard } from "../rules/names.js";
import { FieldError, oneOf, readField, refusing, wholeNumber } from "../validation.js";
import { cardsGained, replayed, tableOf } from "./replay.js";
import { checkInPack, EVENTS, isImplied, MAX_HISTORY, parseView, readEvent } from "./view.js";

/** @import { GameName, MemoryOptions, View } from "../index.js" */
/** @import { CheckedEvent } from "./view.js" */

const PENALTY_CARDS = 2;

export class Memory {
  /** The keys of a view that last the hand. */
  #fixed;
  #seen;

  /** @param {GameName} game @param {MemoryOptions} options */
  constructor(game, options) {
    const { players = 2, rules: changes = null, calls = "auto", scores, target = null } = options ?? {};
    readField("game", oneOf(...GAMES), game);
    readField("players", wholeNumber(2, MAX_SEATS), players);
    const rules = refusing("bad rules", () => rulesOf(game, players, changes));
    const starter = readField("starter", parseCard, options?.starter);
    checkInPack("starter", starter, rules);

    const bySeat = (/** @type {number} */ value) => Array.from({ length: players }, () => value);
    this.#seen = {
      rules,
      starter,
      hand_sizes: bySeat(rules.cardsEach),
      history: /** @type {CheckedEvent[]} */ ([]),
    };
    this.#fixed = copyOf({
      game,
      scores: scores ?? bySeat(0),
      target,
      calls,
      starter: MOVES[starter],
      ...(changes !== null && { house_rules: changes }),
    });
    parseView({
      ...this.#fixed,
      seat: 0,
      hand: [],
      hand_sizes: bySeat(0),
      top: MOVES[starter],
      suit: "C",
      legal: [],
    });
  }

  /** @param {number | null} seat @param {string} move @param {number | null} [took] */
  see(seat, move, took) {
    if (isImplied({ move })) return;
    const event = refusing("bad event", () => this.#checked(readEvent({ seat, move, took })));
    if (event.move === END || event.move === CALL_NONE) return;
    this.#seen.hand_sizes[event.seat] += cardsGained(event);
    this.#seen.history.push(event);
  }

  /** @param {number} seat @param {readonly string[]} hand @param {readonly string[]} legal @returns {View} */
  view(seat, hand, legal) {
    const { top, suit } = replayed(this.#seen);
    const history = this.#seen.history.map(({ seat, move, took }) => ({
      seat,
      move: EVENTS[move],
      ...(took !== null && { took }),
    }));
    const view = {
      ...this.#fixed,
      seat,
      hand,
      hand_sizes: this.#seen.hand_sizes,
      top: MOVES[top],
      suit: SUITS[suit],
      legal,
      history,
    };
    const { rules, discards, stock, debt, direction, phase, drawn, skips, passes } = tableOf(parseView(view));
    return copyOf({
      ...view,
      turn: legal.length ? seat : null,
      discards: members(discards ?? 0n).map((card) => MOVES[card]),
      stock,
      debt,
      direction,
      ...(rules.isHouse && legal.length > 0 && { phase, drawn, skips, passes }),
    });
  }

  /** The event with the cards that it took, if it can have happened. @param {CheckedEvent} event */
  #checked({ seat, move, took }) {
    const { rules, hand_sizes: sizes, history } = this.#seen;
    if (seat >= sizes.length)
      throw new FieldError("seat", `there is no seat ${seat} at a table of ${sizes.length}`);
    if (history.length === MAX_HISTORY) throw new RangeError(`a hand has at most ${MAX_HISTORY} events`);
    const table = replayed(this.#seen);
    if (has(CARDS, move)) {
      checkInPack("move", move, rules);
      if (move === table.top) throw new FieldError("move", `${MOVES[move]} is already on top`);
      if (!sizes[seat]) throw new FieldError("seat", `seat ${seat} has no card left to lay`);
    }
    if (move !== DRAW && move !== PENALTY) return { seat, move, took: null };

    const free = sizes.reduce((left, held) => left - held, count(rules.deck) - 1);
    if ((took ?? 0) > free) throw new FieldError("took", `only ${free} cards are left to take`);
    const due = move === PENALTY ? PENALTY_CARDS : Math.max(table.debt, 1);
    return {
      seat,
      move,
      took: took ?? Math.min(due, rules.empty_stock === "reshuffle" ? free : table.stock),
    };
  }
}

/** `structuredClone` would refuse the proxies in which frameworks keep their state. @template T @param {T} data @returns {T} */
function copyOf(data) {
  return JSON.parse(JSON.stringify(data));
}
