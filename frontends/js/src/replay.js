// Watching a hand again from its deal, as in engine/rebuild.py. Any history is safe, however impossible.

import {
  CALL_CARDS,
  CALL_LAST_CARD,
  CARDS,
  count,
  DRAW,
  FIRST_SUIT_MOVE,
  GAMES,
  has,
  JACKS,
  MAX_CARDS,
  NO_SUIT,
  OF_RANK,
  OF_SUIT,
  PASS,
  PENALTY,
  QUEEN,
  rankOf,
  RED_JACKS,
  setOf,
  SUIT_MOVES,
  suitOf,
  TWOS,
} from "./cards.js";
import { KnownSeat } from "./knowledge.js";

/** @import { CheckedEvent, CheckedView } from "./view.js" */

const LONGEST_RUN = 4;

export class Replay {
  /** Who laid the top card, until a card is taken. @type {number | null} */
  laidBy = null;
  /** How many cards of the top rank they laid in a row. */
  run = 0;

  #isBlackJack;
  #wilds;
  #top;
  #topIsKnown;
  #suit;
  #stock;
  #discards = 0n;
  #inDebt = false;

  /** @param {CheckedView} view */
  constructor({ game, hand_sizes: sizes, starter, history }) {
    const events = history ?? [];
    this.seats = sizes.map((size, seat) => {
      const dealt = events.reduce(
        (held, event) => held - (event.seat === seat ? cardsGained(event) : 0),
        size,
      );
      return new KnownSeat(Math.min(dealt, MAX_CARDS));
    });
    this.#isBlackJack = game === "black_jack";
    this.#wilds = GAMES[game].wilds;
    this.#top = starter ?? 0;
    this.#topIsKnown = starter !== null;
    this.#suit = Math.max(suitOf(this.#top), 0);
    this.#stock = Math.max(
      this.seats.reduce((left, { held }) => left - held, count(GAMES[game].deck) - 1),
      0,
    );

    for (const event of events) this.#see(event);
    for (const [seat, player] of this.seats.entries()) {
      if (player.held !== sizes[seat]) player.forget(sizes[seat]);
    }
  }

  /** @param {CheckedEvent} event */
  #see(event) {
    const { seat, move } = event;
    const player = this.seats[seat];
    if (has(CARDS, move)) {
      this.#seeCard(seat, move);
    } else if (has(SUIT_MOVES, move)) {
      this.#suit = player.namedSuit = move - FIRST_SUIT_MOVE;
    } else if (move === DRAW || move === PASS) {
      const onOwnQueen = this.#isBlackJack && this.laidBy === seat && rankOf(this.#top) === QUEEN;
      if (this.#topIsKnown && !onOwnQueen) this.#seeStuck(player);
      this.#inDebt = false;
      this.#seeTaking(player, cardsGained(event));
    } else if (move === PENALTY) {
      player.saidCards = false;
      this.#seeTaking(player, cardsGained(event));
    } else if (move === CALL_LAST_CARD || move === CALL_CARDS) {
      player.saidLastCard ||= move === CALL_LAST_CARD;
      player.saidCards = move === CALL_CARDS;
    }
  }

  /** @param {number} seat @param {number} card */
  #seeCard(seat, card) {
    const player = this.seats[seat];
    player.lay(card);
    if (this.#topIsKnown) {
      if (suitOf(card) !== this.#suit || has(this.#wilds, card)) player.leftSuit = this.#suit;
      this.#discards |= setOf([this.#top]);
    }
    const goesOn = this.laidBy === seat && rankOf(card) === rankOf(this.#top);
    this.run = goesOn ? Math.min(this.run + 1, LONGEST_RUN) : 1;
    this.laidBy = seat;
    this.#top = card;
    this.#topIsKnown = true;
    if (suitOf(card) !== NO_SUIT) this.#suit = suitOf(card);
    if (this.#isBlackJack && has(TWOS | JACKS, card)) this.#inDebt = !has(RED_JACKS, card);
    this.#restock();
  }

  /**
   * Nobody opens with a draw by choice, so this seat holds no card that could open.
   * @param {KnownSeat} player
   */
  #seeStuck(player) {
    player.ruleOut(
      this.#inDebt ? TWOS | JACKS : OF_SUIT[this.#suit] | OF_RANK[rankOf(this.#top)] | this.#wilds,
    );
    if (player.namedSuit === this.#suit && !this.#inDebt) player.namedSuit = NO_SUIT;
  }

  /** @param {KnownSeat} player @param {number} cards */
  #seeTaking(player, cards) {
    for (let left = Math.min(cards, MAX_CARDS - player.held); left > 0; left--) {
      player.take();
      this.#stock = Math.max(this.#stock - 1, 0);
      this.laidBy = null;
      this.#restock();
    }
  }

  /** The discards become the stock as soon as it is empty. Nobody holds any of them yet. */
  #restock() {
    if (this.#stock > 0 || !this.#discards) return;
    for (const player of this.seats) player.ruleOut(this.#discards);
    this.#stock = count(this.#discards);
    this.#discards = 0n;
  }
}

/** @param {CheckedEvent} event */
function cardsGained({ move, took }) {
  if (move === DRAW || move === PENALTY) return took ?? 1;
  return has(CARDS, move) ? -1 : 0;
}
