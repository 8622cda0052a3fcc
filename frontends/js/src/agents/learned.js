// A learned opponent, as in agents/networks/learned.py.

import { tableOf } from "../knowledge/replay.js";
import { parseView } from "../knowledge/view.js";
import { size } from "../rules/bags.js";
import {
  bit,
  CARDS,
  DRAW,
  DRAW_OR_PASS,
  FIRST_SUIT_MOVE,
  has,
  members,
  OF_SUIT,
  range,
  setOf,
} from "../rules/cards.js";
import { greedyMove } from "./greedy.js";
import { seededRandom, seedFrom } from "./random.js";

/** @import { Advice, View } from "../index.js" */
/** @import { Table } from "../knowledge/replay.js" */
/** @import { Rules } from "../rules/house.js" */
/** @import { OpponentFile } from "./opponent-file.js" */
/** @typedef {{ fileFor(rules: Rules): Promise<OpponentFile>, release(): Promise<void> }} Files */

const TIE = 1e-4; // Runtimes round differently, so logits this close are equal, and the first move is played.

export class Opponent {
  /** @type {Files | null} */
  #files;
  /** @type {Set<Promise<Advice>>} */
  #unanswered = new Set();
  #score;
  #temperature;
  #random;

  /**
   * @param {Files} files @param {typeof score} scoring
   * @param {number} temperature @param {number} seed
   */
  constructor(files, scoring, temperature, seed) {
    this.#score = scoring;
    this.#files = files;
    this.#temperature = temperature;
    this.#random = seededRandom(seed);
  }

  /** @param {View} view */
  async act(view) {
    return (await this.advise(view)).move;
  }

  /** @param {View} view */
  async advise(view) {
    if (!this.#files) throw new Error("this opponent has been disposed of; load it again");
    const advice = this.#think(view, this.#files);
    this.#unanswered.add(advice);
    return advice.finally(() => this.#unanswered.delete(advice));
  }

  async dispose() {
    const files = this.#files;
    this.#files = null;
    await Promise.allSettled(this.#unanswered);
    await files?.release();
  }

  /** @param {View} given @param {Files} files @returns {Promise<Advice>} */
  async #think(given, files) {
    const view = parseView(given);
    if (view.legal.length === 0) throw new RangeError("bad view: legal: there is no move to choose from");
    // Split off before the wait, so that calls made side by side still follow the seed.
    const random = seededRandom(seedFrom(this.#random));
    const file = await files.fileFor(view.rules);
    file.checkTable(view.rules);
    const table = tableOf(view);
    const scores = await this.#score(file, table, random);
    const [moves, logits] = [[...scores.logits.keys()], [...scores.logits.values()]];
    const noisy = logits.map((logit) => logit - this.#temperature * Math.log(-Math.log(random())));
    const chances = softmax(logits, this.#temperature || 1);
    const spellings = new Map(view.legal.map(({ move, spelling }) => [move, spelling]));
    const chosen = moves[firstBest(noisy)];
    return {
      move: /** @type {string} */ (spellings.get(chosen)),
      probabilities: Object.fromEntries(
        [...spellings].map(([move, name]) => [name, chances[moves.indexOf(move)] ?? 0]),
      ),
      win_chance: scores.winChance !== null && winsAtOnce(table, chosen) ? 1 : scores.winChance,
    };
  }
}

/**
 * The moves that a network would consider, with their logits. It never draws by choice unless it was told of
 * that rule. Where a legal move lies beyond its actions, `greedy` chooses.
 * @param {OpponentFile} file @param {Table} table @param {() => number} random
 */
export async function score(file, table, random) {
  const knowsToDraw = file.featureVersion > 1 && table.rules.draw_by_choice;
  const mustLay = table.legal & CARDS && table.phase === "open" && !knowsToDraw;
  const isBeyond = table.legal >> BigInt(file.actionCount) !== 0n;
  const legal = isBeyond ? bit(DRAW) : mustLay ? table.legal & ~DRAW_OR_PASS : table.legal;

  const outputs = await file.run({ ...table, legal });
  const considered = members(withoutAbsentSuits(file, table, legal));
  const logits = new Map(
    isBeyond ? [[greedyMove(table, random), 0]] : considered.map((move) => [move, outputs.logits[move]]),
  );
  if (![...logits.values()].every(Number.isFinite))
    throw new RangeError("the opponent gave a logit that is not a finite number");
  return { logits, winChance: outputs.winChance };
}

/** The champion names only a suit that the pack has. @param {OpponentFile} file @param {Table} table @param {bigint} moves */
export function withoutAbsentSuits({ isShipped }, { rules }, moves) {
  const absent = range(0, 4).filter((suit) => !size(rules.deck, OF_SUIT[suit]));
  return (isShipped && moves & ~setOf(absent.map((suit) => FIRST_SUIT_MOVE + suit))) || moves;
}

/** A last card wins a single hand, unless it needs a cover or owes a call. @param {Table} table @param {number} move */
function winsAtOnce({ hand, seat, seats, phase, calls, target, rules }, move) {
  const isLastCard = size(hand) === 1 && has(CARDS, move);
  const owesACall = calls === "manual" && phase === "open" && !seats[seat].saidLastCard;
  return target === null && isLastCard && !has(rules.cover, move) && !owesACall;
}

/** @param {number[]} scores */
function firstBest(scores) {
  const best = Math.max(...scores);
  return scores.findIndex((score) => score >= best - TIE);
}

/** @param {number[]} scores @param {number} temperature */
function softmax(scores, temperature) {
  const weights = scores.map((score) => Math.exp((score - Math.max(...scores)) / temperature));
  const total = weights.reduce((sum, weight) => sum + weight);
  return weights.map((weight) => weight / total);
}
