// Cards and moves as people and JSON spell them, as in engine/rules/names.py. The ids are the same in every
// game, and the names differ.

import { shown } from "../validation.js";
import { bit, FIRST_SUIT_MOVE, JOKER, JOKER_1, OF_RANK } from "./cards.js";

/**
 * @typedef {object} Spellings In each list, the first spelling is the name.
 * @property {string[][]} suits
 * @property {string[][]} ranks The fourteenth is that of the two suitless wild cards.
 * @property {string[][]} jokers
 * @property {boolean} hasPlainJokers Whether the two are alike, so that no list may tell them apart.
 * @property {boolean} suitMayLead Whether a card may have its suit first, and a suit's move be that suit's word.
 * @property {(text: string) => string} tidy Before a spelling is looked up.
 * @property {RegExp} betweenItems What parts the items of a list.
 * @property {Record<"move" | "card" | "suit" | "set", [kind: string, examples: string]>} help
 */

/** What one kind of pack calls its cards. */
export class Naming {
  #spellings;
  #sets;

  /** @param {Spellings} spellings */
  constructor(spellings) {
    this.#spellings = spellings;
    const { suits, ranks, jokers, suitMayLead, help } = spellings;
    this.hasPlainJokers = spellings.hasPlainJokers;
    this.suits = suits.map(([name]) => name);
    this.ranks = ranks.map(([name]) => name);
    /** Every move's name, by action id. */
    this.moves = [
      ...this.suits.flatMap((suit) => this.ranks.slice(0, JOKER).map((rank) => rank + suit)),
      ...this.suits.map((suit) => `suit:${suit}`),
      ...["draw", "pass", ...jokers.map(([name]) => name)],
      ...["end", "call:last_card", "call:cards", "call:none"],
    ];
    this.events = [...this.moves, "penalty"];

    const [suitIds, rankIds] = [this.#places(suits), this.#places(ranks)];
    const cardIds = this.#places(jokers, JOKER_1);
    for (const [suitName, suit] of suitMayLead ? suitIds : this.#places(this.suits)) {
      for (const [rankName, rank] of rankIds) {
        if (rank === JOKER) continue;
        cardIds.set(rankName + suitName, 13 * suit + rank);
        if (suitMayLead) cardIds.set(suitName + rankName, 13 * suit + rank);
      }
    }
    const moveIds = new Map([...this.#places(this.moves), ...cardIds]);
    for (const [name, suit] of suitIds) {
      moveIds.set(`SUIT:${name}`, FIRST_SUIT_MOVE + suit);
      if (suitMayLead && name.length > 1) moveIds.set(name, FIRST_SUIT_MOVE + suit);
    }
    this.#sets = new Map([...cardIds].map(([name, card]) => [name, bit(card)]));
    for (const [name, rank] of rankIds) this.#sets.set(name, OF_RANK[rank]);

    this.parseMove = this.#lookUpIn(moveIds, ...help.move);
    this.parseCard = this.#lookUpIn(cardIds, ...help.card);
    this.parseSuit = this.#lookUpIn(suitIds, ...help.suit);
    this.parseRankOrCard = this.#lookUpIn(this.#sets, ...help.set);
  }

  /** The items of a list that is written as text. Each may have `:amount`. @param {string} text */
  itemsIn(text) {
    return text.split(this.#spellings.betweenItems).flatMap((item) => this.#partedAtSpaces(item));
  }

  /** @param {string} text */
  isRankOrCard(text) {
    return this.#sets.has(this.#tidied(text));
  }

  /** In UNO a space may also lie within a name, as in "red 7". @param {string} item */
  #partedAtSpaces(item) {
    const words = item.split(" ").filter(Boolean);
    const whole = this.#sets.get(this.#tidied(item.replace(/:[^:]*$/, "")));
    if (!words.every((word) => this.isRankOrCard(word.split(":")[0]))) return [item];
    if (words.length < 2 || whole === undefined) return words;
    if (whole === bit(JOKER_1 + 1)) return [item]; // As a list, "wild +4" would name that card twice.
    const advice = "leave out the space, or write a comma";
    throw new RangeError(`${shown(item.trim())} could be one item or several; ${advice}`);
  }

  /** @param {string} text */
  #tidied(text) {
    return this.#spellings.tidy(text).toUpperCase();
  }

  /** Each item's place, under all its spellings. @param {(string | string[])[]} items */
  #places(items, first = 0) {
    const places = items.flatMap((spellings, place) =>
      [spellings].flat().map((spelling) => /** @type {const} */ ([this.#tidied(spelling), first + place])),
    );
    return new Map(places);
  }

  /** @template T @param {Map<string, T>} ids @param {string} kind @param {string} examples */
  #lookUpIn(ids, kind, examples) {
    return (/** @type {unknown} */ text) => {
      const id = typeof text === "string" ? (ids.get(text) ?? ids.get(this.#tidied(text))) : undefined;
      if (id !== undefined) return id;
      throw new RangeError(`unknown ${kind} ${shown(text)}; write it like ${examples}`);
    };
  }
}

const SYMBOLS = "♣♦♥♠♧♢♡♤";
const alone = (/** @type {string} */ names) => [...names].map((name) => [name]);

export const PLAYING_CARDS = new Naming({
  suits: ["clubs", "diamonds", "hearts", "spades"].map((word, suit) => [
    "CDHS"[suit],
    word,
    word.slice(0, -1),
  ]),
  ranks: [...alone("A23456789"), ["T", "10"], ...alone("JQK"), ["X", "joker", "jokers"]],
  jokers: [["X1"], ["X2"]],
  hasPlainJokers: true,
  suitMayLead: false,
  tidy: (text) =>
    text
      .replace(/[ \t\r\n\xa0\ufe0e\ufe0f]/g, "") // Phones follow a suit symbol with a variation selector.
      .replace(/[♠-♧]/g, (symbol) => "CDHS"[SYMBOLS.indexOf(symbol) % 4]),
  betweenItems: /[,;]| (?=[1-9ATJQKX])/i, // A space parts two items, but not a rank from its suit.
  help: {
    move: ["card or move", "7H, 10♥, suit:H or draw"],
    card: ["card", "7H, TH or 10♥"],
    suit: ["suit", "C, D, H or S"],
    set: ["rank or card", "Q, 10, QS or 10♥"],
  },
});

const DRAW_TWO = ["draw two", "draw 2", "+2", "plus two", "plus 2", "D2"];
const DRAW_FOUR = ["draw four", "draw 4", "+4", "plus four", "plus 4", "D4"];

export const UNO_CARDS = new Naming({
  suits: ["red", "yellow", "green", "blue"].map((word, suit) => ["RYGB"[suit], word]),
  ranks: [...alone("0123456789"), ["S", "skip"], ["R", "reverse"], ["D", ...DRAW_TWO], ["W", "wild"]],
  jokers: [
    ["WW", "W", "wild"],
    [
      ...["W4", "wild four", "wild 4"],
      ...["", "W", "wild"].flatMap((wild) => DRAW_FOUR.map((four) => wild + four)),
    ],
  ],
  hasPlainJokers: false,
  suitMayLead: true,
  tidy: (text) => text.replace(/[ \t\r\n\xa0_-]/g, ""),
  betweenItems: /[,;]/,
  help: {
    move: ["card or move", "7R, red skip, W4, suit:R or draw"],
    card: ["card", "7R, red skip or W4"],
    suit: ["colour", "R, Y, G or B"],
    set: ["rank or card", "7, S, R, D, W, 7R or W4"],
  },
});
