// A hand's bookkeeping, as in engine/knowledge/memory.py: told what everyone saw, it writes the views.

import { CARDS, count, DRAW, END, has, MAX_SEATS, members, PENALTY, SUITS } from "../rules/cards.js";
import { GAMES, rulesOf } from "../rules/house.js";
import { MOVES, parseCard } from "../rules/names.js";
import {
  checkedOptions,
  FieldError,
  listOf,
  objectOf,
  oneOf,
  present,
  presentOrNull,
  readField,
  refusing,
  wholeNumber,
} from "../validation.js";
import { cardsGained, replayed, tableOf } from "./replay.js";
import { checkInPack, EVENTS, isImplied, MAX_HISTORY, parseView, readEvent, SILENT } from "./view.js";

/** @import { GameName, MemoryOptions, SavedMemory, View } from "../index.js" */
/** @import { CheckedEvent } from "./view.js" */

const PENALTY_CARDS = 2;
const OPTIONS = ["starter", "players", "rules", "calls", "scores", "target"];
const TAKING = [DRAW, PENALTY];

/** `Memory` itself checks the values that it is made from. */
const readSaved = objectOf({
  format: oneOf("eights-memory"),
  version: oneOf(1),
  game: present,
  starter: present,
  players: present,
  rules: presentOrNull,
  calls: present,
  scores: present,
  target: presentOrNull,
  events: listOf(readEvent, 2 * MAX_HISTORY),
});

export class Memory {
  /** The keys of a view that last the hand. */
  #fixed;
  #seen;
  #top;
  #shownEvents = 0;

  /** @param {GameName} game @param {MemoryOptions} options */
  constructor(game, options) {
    const given = checkedOptions(options ?? {}, OPTIONS, { top: "starter", seats: "players" });
    const { players = 2, rules: changes = null, calls = "auto", scores, target = null } = given;
    readField("game", oneOf(...GAMES), game);
    readField("players", wholeNumber(2, MAX_SEATS), players);
    const rules = refusing("bad rules", () => rulesOf(game, players, changes));
    const starter = readField("starter", parseCard, given.starter);
    checkInPack("starter", starter, rules);

    const bySeat = (/** @type {number} */ value) => Array.from({ length: players }, () => value);
    this.#top = starter;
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
      calls: calls ?? "auto",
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
    if (!isImplied({ move })) refusing("bad event", () => this.#add(readEvent({ seat, move, took })));
  }

  /** @param {number} seat @param {readonly string[]} hand @param {readonly string[]} legal @returns {View} */
  view(seat, hand, legal) {
    const { history } = this.#seen;
    const view = {
      ...this.#fixed,
      seat,
      hand,
      hand_sizes: this.#seen.hand_sizes,
      top: MOVES[this.#top],
      suit: SUITS[replayed(this.#seen).suit],
      legal,
      history: history.filter(({ move }) => !SILENT.includes(move)).map(written),
    };
    const table = tableOf({ ...parseView(view), history });
    const { rules, discards, stock, debt, direction, phase, drawn, skips, passes } = table;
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

  /** @returns {SavedMemory} */
  toJSON() {
    const { house_rules: rules = null, ...fixed } = copyOf(this.#fixed);
    const { hand_sizes: sizes, history } = this.#seen;
    return {
      format: "eights-memory",
      version: 1,
      players: sizes.length,
      rules,
      ...fixed,
      events: history.map(written),
    };
  }

  /** @param {unknown} data */
  static fromJSON(data) {
    return refusing("bad saved memory", () => {
      const { format, version, game, events, ...options } = readSaved(
        typeof data === "string" ? parsed(data) : data,
      );
      const memory = new Memory(game, options);
      for (const [index, event] of events.entries()) {
        const field = `events[${index}]`;
        if (TAKING.includes(event.move) && event.took === null)
          throw new FieldError(`${field}.took`, "is required");
        readField(field, () => memory.#add(event), event);
      }
      return memory;
    });
  }

  /** A `FieldError` says why the event cannot have happened. @param {CheckedEvent} given */
  #add(given) {
    const { seat, move } = given;
    const { hand_sizes: sizes, history } = this.#seen;
    if (seat >= sizes.length)
      throw new FieldError("seat", `there is no seat ${seat} at a table of ${sizes.length}`);
    if (this.#shownEvents === MAX_HISTORY)
      throw new FieldError("move", `a hand has at most ${MAX_HISTORY} events`);
    const event = { seat, move, took: TAKING.includes(move) ? this.#cardsTaken(given) : null };
    if (has(CARDS, move)) {
      this.#checkCard(event);
      this.#top = move;
    }
    sizes[seat] += cardsGained(event);
    if (!SILENT.includes(move)) this.#shownEvents += 1;
    else if (SILENT.includes(history.at(-1)?.move ?? END)) return; // No turn is left to close.
    history.push(event);
  }

  /** @param {CheckedEvent} event */
  #checkCard({ seat, move }) {
    checkInPack("move", move, this.#seen.rules);
    if (move === this.#top) throw new FieldError("move", `${MOVES[move]} is already on top`);
    if (!this.#seen.hand_sizes[seat]) throw new FieldError("seat", `seat ${seat} has no card left to lay`);
  }

  /** @param {CheckedEvent} event */
  #cardsTaken({ move, took }) {
    const { rules, hand_sizes: sizes } = this.#seen;
    const free = sizes.reduce((left, held) => left - held, count(rules.deck) - 1);
    if (took === null) {
      const table = replayed(this.#seen);
      const due = move === PENALTY ? PENALTY_CARDS : Math.max(table.debt, 1);
      return Math.min(due, rules.empty_stock === "reshuffle" ? free : table.stock);
    }
    if (took > free) throw new FieldError("took", `only ${free} cards are left to take`);
    return took;
  }
}

/** @param {CheckedEvent} event */
function written({ seat, move, took }) {
  return { seat, move: EVENTS[move], ...(took !== null && { took }) };
}

/** @param {string} text */
function parsed(text) {
  try {
    return JSON.parse(text.trim()); // Trimming drops a byte order mark.
  } catch (cause) {
    throw new RangeError("it is not whole JSON", { cause });
  }
}

/** `structuredClone` would refuse the proxies in which frameworks keep their state. @template T @param {T} data @returns {T} */
function copyOf(data) {
  return JSON.parse(JSON.stringify(data));
}
