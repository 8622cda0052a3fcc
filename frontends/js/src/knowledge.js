// What everyone knows of one seat from watching it, as in engine/knowledge.py.

import { has, NO_SUIT } from "./cards.js";

const MAX_GROUPS = 4;

/** @typedef {{ size: number, lacks: bigint }} Group So many cards, none of them from `lacks`. */

export class KnownSeat {
  /** The hand, oldest cards first. Older groups lack all that the younger ones lack. @type {Group[]} */
  groups = [];
  /** The suit it last named. */
  namedSuit = NO_SUIT;
  /** The suit it last changed away from. */
  leftSuit = NO_SUIT;
  saidLastCard = false;
  saidCards = false;

  /** @param {number} held */
  constructor(held) {
    this.forget(held);
  }

  get held() {
    return this.groups.reduce((held, group) => held + group.size, 0);
  }

  /** Know nothing of the hand but its size. @param {number} held */
  forget(held) {
    this.groups = held > 0 ? [{ size: held, lacks: 0n }] : [];
  }

  /**
   * Whichever group the card really came from, charging the oldest that allows it keeps every claim true.
   * @param {number} card
   */
  lay(card) {
    const source = this.groups.find((group) => !has(group.lacks, card));
    if (!source) return this.forget(this.held - 1); // Only house rules get here.
    source.size -= 1;
    this.groups = this.groups.filter((group) => group.size > 0);
  }

  take() {
    this.saidLastCard = false;
    const youngest = this.groups.at(-1);
    if (youngest?.lacks === 0n) {
      youngest.size += 1;
      return;
    }
    if (this.groups.length === MAX_GROUPS) {
      this.groups[1].size += this.groups[0].size;
      this.groups.shift();
    }
    this.groups.push({ size: 1, lacks: 0n });
  }

  /** @param {bigint} cards */
  ruleOut(cards) {
    /** @type {Group[]} */
    const merged = [];
    for (const group of this.groups) {
      const lacks = group.lacks | cards;
      const older = merged.at(-1);
      if (older?.lacks === lacks) older.size += group.size;
      else merged.push({ size: group.size, lacks });
    }
    this.groups = merged;
  }
}
