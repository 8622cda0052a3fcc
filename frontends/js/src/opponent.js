// A learned opponent, as in agents/learned.py.

import { CALLS, CARDS, DRAW, END, has, PASS, QUEEN, range, rankOf, setOf, SUIT_MOVES } from "./cards.js";
import { observation } from "./features.js";
import { MOVES } from "./names.js";
import { Replay } from "./replay.js";
import { parseView } from "./view.js";

/** @import { Advice, View } from "./index.js" */
/** @import { OpponentFile } from "./opponent-file.js" */
/** @import { CheckedView } from "./view.js" */

const TIE = 1e-4; // Runtimes round differently, so logits this close are equal, and the first move is played.

export class Opponent {
  #fileFor;
  #temperature;
  #random;

  /** @param {(view: CheckedView) => Promise<OpponentFile>} fileFor @param {number} temperature @param {() => number} random */
  constructor(fileFor, temperature, random) {
    this.#fileFor = fileFor;
    this.#temperature = temperature;
    this.#random = random;
  }

  /** @param {View} view */
  async act(view) {
    return (await this.advise(view)).move;
  }

  /** @param {View} given @returns {Promise<Advice>} */
  async advise(given) {
    const view = parseView(given);
    if (view.legal.length === 0) throw new RangeError("bad view: legal: there is no move to choose from");
    const replay = new Replay(view);
    const legal = withoutDrawsByChoice(view, replay);
    const moves = range(0, MOVES.length).filter((move) => has(legal, move));
    // Drawn before the wait, so that calls made side by side still follow the seed.
    const noise = moves.map(() => -Math.log(-Math.log(this.#random())) * this.#temperature);
    const file = await this.#fileFor(view);
    if (file.game !== view.game)
      throw new RangeError(`game: this opponent plays ${file.game}, not ${view.game}`);
    const { logits, winChance } = await file.run(observation(view, replay, legal), legal);
    if (!moves.every((move) => Number.isFinite(logits[move]))) {
      throw new RangeError("the opponent gave a logit that is not a finite number");
    }

    const spellings = new Map(view.legal.map(({ move, spelling }) => [move, spelling]));
    const chances = softmax(
      moves.map((move) => logits[move]),
      this.#temperature || 1,
    );
    const chosen = moves[firstBest(moves.map((move, index) => logits[move] + noise[index]))];
    return {
      move: /** @type {string} */ (spellings.get(chosen)),
      probabilities: Object.fromEntries(
        [...spellings].map(([move, name]) => [name, chances[moves.indexOf(move)] ?? 0]),
      ),
      win_chance: winChance,
    };
  }
}

/**
 * House rules may offer `draw` or `pass` beside an opening card. No network has met that: lay the card.
 * @param {CheckedView} view @param {Replay} replay
 */
function withoutDrawsByChoice(view, replay) {
  const legal = setOf(view.legal.map(({ move }) => move));
  const onOwnQueen = replay.laidBy === view.seat && rankOf(view.top) === QUEEN;
  const inMidTurn = view.game === "black_jack" && (onOwnQueen || legal & (SUIT_MOVES | CALLS | setOf([END])));
  return legal & CARDS && !inMidTurn ? legal & ~setOf([DRAW, PASS]) : legal;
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
