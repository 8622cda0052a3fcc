// What differs between the games, besides the values of their keys. As in engine/rules/variants.py.

import { CARD_IDS, CARDS, JOKERS, OF_RANK, range, rankOf } from "./cards.js";
import { PLAYING_CARDS, UNO_CARDS } from "./names.js";

/** @import { GameName } from "../index.js" */

/**
 * @typedef {object} Variant
 * @property {import("./names.js").Naming} naming
 * @property {number[]} points By card, unless the key `points` says otherwise.
 * @property {boolean} isScored
 * @property {number} actionCount At a table with observation version 1.
 * @property {import("./bags.js").Bag} [deck] A pack of its own, which no key changes.
 */

const EIGHTS_POINTS = byCard(1, 2, 3, 4, 5, 6, 7, 50, 9, 10, 10, 10, 10, 50);

/** @type {Record<GameName, Variant>} */
export const VARIANTS = {
  crazy_eights: { naming: PLAYING_CARDS, points: EIGHTS_POINTS, isScored: true, actionCount: 58 },
  black_jack: { naming: PLAYING_CARDS, points: EIGHTS_POINTS, isScored: false, actionCount: 64 },
  uno: {
    naming: UNO_CARDS,
    points: byCard(...range(0, 10), 20, 20, 20, 50),
    isScored: true,
    actionCount: 64,
    deck: [CARDS, CARDS & ~OF_RANK[0], JOKERS, JOKERS],
  },
};
export const GAMES = /** @type {GameName[]} */ (Object.keys(VARIANTS));

/** @param {number[]} byRank */
function byCard(...byRank) {
  return CARD_IDS.map((card) => byRank[rankOf(card)]);
}
