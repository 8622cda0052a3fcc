// A hand as the other seats know it, as in engine/rules/evidence.py.

import { has } from "./cards.js";

const MAX_GROUPS = 4;

/** @typedef {{ size: number, lacks: bigint }} Group So many cards, none of them from `lacks`. */

export class Evidence {
  /** Older groups come first, and lack all that the younger ones lack. @type {Group[]} */
  groups = [];

  /** Know nothing of this hand but its size. @param {number} held */
  forget(held) {
    this.groups = held > 0 ? [{ size: held, lacks: 0n }] : [];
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

  addUnknownCard() {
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

  /**
   * Whichever group the card really came from, charging the oldest that allows it keeps every claim true.
   * @param {number} card @param {number} heldAfter
   */
  removeCard(card, heldAfter) {
    const source = this.groups.find((group) => !has(group.lacks, card));
    // A suspicion was wrong, or a history was played by other rules.
    if (!source) return this.forget(heldAfter);
    source.size -= 1;
    this.groups = this.groups.filter((group) => group.size > 0);
  }
}
