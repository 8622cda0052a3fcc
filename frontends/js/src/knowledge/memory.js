// A hand's bookkeeping, as in engine/knowledge/memory.py: told what everyone saw, it writes the views.

import { cardsIn, copies, size } from "../rules/bags.js";
import { CARDS, DRAW, has, MAX_SEATS, members, PENALTY, SILENT } from "../rules/cards.js";
import { rulesOf } from "../rules/house.js";
import { PLAYING_CARDS } from "../rules/names.js";
import { cardList, plainWord } from "../rules/notation.js";
import {
  checkedOptions,
  FieldError,
  isObject,
  listOf,
  objectOf,
  oneOf,
  present,
  presentOrNull,
  readField,
  refusing,
  wholeNumber,
} from "../validation.js";
import { cardsFree, pileOf, Replay, turnInProgress } from "./replay.js";
import { cardCount, checkPackHas, eventReader, gameName, isImplied, MAX_HISTORY, parseView } from "./view.js";

/** @import { GameName, HistoryEvent, MemoryOptions, SavedMemory, View } from "../index.js" */
/** @import { CheckedEvent } from "./view.js" */

const PENALTY_CARDS = 2;
const OPTIONS = ["starter", "players", "rules", "calls", "scores", "target"];
const TAKING = [DRAW, PENALTY];
const FORMAT = "eights-memory";
const VERSION = 2; // Version 1 has no corrections.

/** `Memory` itself checks the values that it is made from. */
const readSaved = objectOf({
  format: oneOf(FORMAT),
  version: oneOf(1, VERSION),
  game: present,
  starter: present,
  players: present,
  rules: presentOrNull,
  calls: presentOrNull,
  scores: present,
  target: presentOrNull,
  events: listOf(present, 2 * MAX_HISTORY),
});
const readCorrection = objectOf({
  hand_sizes: listOf(cardCount, MAX_SEATS),
  debt: wholeNumber(0, MAX_HISTORY),
});

export class Memory {
  /** The keys of a view that last the hand. */
  #fixed;
  #table;
  /** All that it was told, as it is saved. @type {SavedMemory["events"][number][]} */
  #told = [];
  /** How many of those were not silent. */
  #counted = 0;
  #isTurnOpen = false;
  /** What its views show: the starter, until a correction, and the events since. */
  #shown;
  /** How many cards may be taken before that history would mislead. */
  #shownStock = Infinity;
  /** The top card and those laid since anyone took a card, which no reshuffle can have given back. */
  #surelyInPile;

  /** @param {GameName} game @param {MemoryOptions} options */
  constructor(game, options) {
    const given = checkedOptions(options ?? {}, OPTIONS, { top: "starter", seats: "players" });
    const { players = 2, rules: changes = null, calls, scores, target = null } = given;
    game = readField("game", gameName, game);
    readField("players", wholeNumber(2, MAX_SEATS), players);
    const rules = refusing("bad rules", () => rulesOf(game, players, changes));
    const card = readField("starter", rules.naming.parseCard, given.starter);
    checkPackHas("starter", [card], "the pile", rules);

    const bySeat = (/** @type {number} */ value) => Array.from({ length: players }, () => value);
    const starter = rules.naming.moves[card];
    const fixed = {
      game,
      scores: scores ?? bySeat(0),
      target,
      calls: calls ?? "auto",
      starter,
      ...(changes !== null && { house_rules: changes }),
    };
    const [suit] = rules.naming.suits;
    parseView({ ...fixed, seat: 0, hand: [], hand_sizes: bySeat(0), top: starter, suit, legal: [] });
    this.#fixed = copyOf(fixed);
    this.#table = new Replay(rules, bySeat(rules.cardsEach), card);
    this.#shown = {
      starter: /** @type {string | null} */ (starter),
      history: /** @type {HistoryEvent[]} */ ([]),
    };
    this.#surelyInPile = [card];
  }

  /** @param {number | null} seat @param {string} move @param {number | null} [took] */
  see(seat, move, took) {
    if (isImplied({ move })) return;
    refusing("bad event", () => this.#add(this.#eventIn({ seat, move, took }), this.#surelyInPile));
  }

  /** @param {readonly number[]} handSizes */
  correct(handSizes, debt = 0) {
    refusing("bad correction", () => this.#correct(readCorrection({ hand_sizes: handSizes, debt })));
  }

  /** @param {number} seat @param {readonly string[]} hand @param {readonly string[]} legal @returns {View} */
  view(seat, hand, legal) {
    const table = this.#table;
    const { rules } = table;
    const view = {
      ...this.#fixed,
      seat,
      hand,
      hand_sizes: this.#sizes,
      top: rules.naming.moves[table.top],
      suit: rules.naming.suits[table.suit],
      legal,
    };
    const checked = parseView(view);
    const discards = pileOf(checked, table);
    return copyOf({
      ...view,
      ...this.#shown,
      turn: legal.length ? seat : null,
      discards: cardsIn(discards).map((card) => rules.naming.moves[card]),
      stock: Math.max(cardsFree(rules, this.#sizes) - size(discards), 0),
      debt: table.debt,
      direction: table.direction,
      ...(rules.version > 1 && legal.length > 0 && turnInProgress(checked, table)),
    });
  }

  /** @returns {SavedMemory} */
  toJSON() {
    const { house_rules: rules = null, ...fixed } = this.#fixed;
    const players = this.#sizes.length;
    return copyOf({ format: FORMAT, version: VERSION, players, rules, ...fixed, events: this.#told });
  }

  /** @param {unknown} data */
  static fromJSON(data) {
    return refusing("bad saved memory", () => {
      const { format, version, game, events, ...options } = readSaved(
        typeof data === "string" ? parsed(data) : data,
      );
      const rules = version === 1 ? withoutRepeats(options.rules) : options.rules;
      const memory = new Memory(game, { ...options, rules });
      for (const [index, event] of events.entries()) {
        readField(`events[${index}]`, (saved) => memory.#restore(saved), event);
      }
      return memory;
    });
  }

  get #sizes() {
    return this.#table.seats.map(({ held }) => held);
  }

  /** @param {unknown} given */
  #eventIn(given) {
    return eventReader(this.#table.rules.naming)(given);
  }

  /** @param {any} saved */
  #restore(saved) {
    if (saved.move === "correct") return this.#correct(readCorrection(saved));
    const event = this.#eventIn(saved);
    if (TAKING.includes(event.move) && event.took === null) throw new FieldError("took", "is required");
    this.#add(event, []); // Version 1 took more copies in the pile than there are.
  }

  /**
   * A `FieldError` says why the event cannot have happened.
   * @param {CheckedEvent} given @param {number[]} inPile
   */
  #add(given, inPile) {
    const { seat, move } = given;
    const table = this.#table;
    if (seat >= table.seats.length)
      throw new FieldError("seat", `there is no seat ${seat} at a table of ${table.seats.length}`);
    this.#checkRoom("move");
    if (has(CARDS, move)) this.#checkCard(given, inPile);
    const took = TAKING.includes(move) ? this.#cardsTaken(given) : null;
    const isSilent = SILENT.includes(move);
    if (isSilent && !this.#isTurnOpen) return;

    table.watch({ seat, move, took });
    if (has(CARDS, move)) this.#surelyInPile.push(move);
    if (took) this.#surelyInPile = [table.top];
    const written = { seat, move: table.rules.naming.events[move], ...(took !== null && { took }) };
    this.#told.push(written);
    this.#isTurnOpen = !isSilent;
    if (isSilent) return;
    this.#shown.history.push(written);
    this.#counted += 1;
    this.#shownStock -= took ?? 0;
    if (took && this.#shownStock <= 0) this.#beginHistory();
  }

  /** @param {ReturnType<typeof readCorrection>} correction */
  #correct({ hand_sizes: sizes, debt }) {
    const table = this.#table;
    if (sizes.length !== table.seats.length)
      throw new FieldError("hand_sizes", `must have one entry for each of the ${table.seats.length} seats`);
    this.#checkRoom("hand_sizes");
    const outOfPlay = table.rules.empty_stock === "reshuffle" ? 0 : size(table.discards);
    const most = cardsFree(table.rules, []) - outOfPlay;
    if (sizes.reduce((total, held) => total + held) > most) {
      throw new FieldError("hand_sizes", `the hands cannot hold more than ${most} cards in all`);
    }

    table.correct(sizes, debt);
    this.#surelyInPile = [table.top];
    this.#told.push({ move: "correct", hand_sizes: sizes, debt });
    this.#counted += 1;
    this.#beginHistory();
  }

  /**
   * A reader takes the pile to be empty where a history begins, and so would see a reshuffle at the wrong
   * moment, and rule out cards that a rival may hold. So at that moment the history begins once more.
   */
  #beginHistory() {
    const { rules } = this.#table;
    this.#shown = { starter: null, history: [] };
    this.#shownStock = rules.empty_stock === "reshuffle" ? cardsFree(rules, this.#sizes) : Infinity;
  }

  /** @param {string} field */
  #checkRoom(field) {
    if (this.#counted === MAX_HISTORY)
      throw new FieldError(field, `a hand has at most ${MAX_HISTORY} events`);
  }

  /** @param {CheckedEvent} event @param {number[]} inPile */
  #checkCard({ seat, move }, inPile) {
    const { rules, top, seats } = this.#table;
    if (move === top && copies(rules.deck, move) === 1)
      throw new FieldError("move", `${rules.naming.moves[move]} is already on top`);
    checkPackHas("move", [...inPile, move], "the pile", rules);
    if (!seats[seat].held) throw new FieldError("seat", `seat ${seat} has no card left to lay`);
  }

  /** @param {CheckedEvent} event */
  #cardsTaken({ move, took }) {
    const { rules, debt, stock } = this.#table;
    const free = cardsFree(rules, this.#sizes);
    if (took === null) {
      const due = move === PENALTY ? PENALTY_CARDS : Math.max(debt, 1);
      return Math.min(due, rules.empty_stock === "reshuffle" ? free : stock);
    }
    if (took > free) throw new FieldError("took", `only ${free} cards are left to take`);
    return took;
  }
}

/** In version 1, a `pack` could write a card twice, and meant it once. @param {any} rules */
function withoutRepeats(rules) {
  const key = Object.keys(isObject(rules) ? rules : {}).find((key) => plainWord(key) === "pack");
  try {
    const cards =
      key && members(cardList(rules[key], PLAYING_CARDS)).map((card) => PLAYING_CARDS.moves[card]);
    return cards ? { ...rules, [key]: cards } : rules;
  } catch {
    return rules; // It is a size, or a mistake that the constructor will name.
  }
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
