// An exported opponent: one .onnx file, with metadata that says what it plays. As in agents/networks/opponent_file.py.

import { observation, OBSERVATION_SIZES } from "../knowledge/features.js";
import { HISTORY_SHAPE, historyOf } from "../knowledge/history.js";
import { tableOf } from "../knowledge/replay.js";
import { parseView } from "../knowledge/view.js";
import { readModel } from "../onnx/model.js";
import { ALL_ACTIONS, has, range, SEATS_SHOWN } from "../rules/cards.js";
import { VARIANTS } from "../rules/variants.js";
import { refusing } from "../validation.js";
import { read } from "./read.js";
import { GraphError, Session } from "./session.js";

/** @import { GameName, OpponentSource } from "../index.js" */
/** @import { Table } from "../knowledge/replay.js" */
/** @import { Rules } from "../rules/house.js" */
/** @import { GetRuntime } from "./session.js" */

const VERSIONS = { format_version: ["1", "2"], feature_version: Object.keys(OBSERVATION_SIZES) };
const ROUNDING = 1e-6; // The runtime's sigmoid can give a little more than 1.

export class OpponentFile {
  #session;
  #hasChances = true;
  isShipped = false;

  /** @param {Session} session @param {{ games: GameName[], featureVersion: number, readsHistory: boolean }} about */
  constructor(session, { games, featureVersion, readsHistory }) {
    this.#session = session;
    this.games = games;
    this.featureVersion = featureVersion;
    this.readsHistory = readsHistory;
    this.actionCount = featureVersion > 1 ? ALL_ACTIONS : VARIANTS[games[0]].actionCount;
  }

  /** @param {OpponentSource} source @param {GetRuntime} getRuntime For a file that onnx/ cannot run. */
  static async open(source, getRuntime) {
    const isAddress = typeof source === "string" || source instanceof URL;
    const bytes = isAddress ? await read(source) : new Uint8Array(source);
    const refusal = `${isAddress ? source : "this"} is not an Eights opponent`;

    const model = refusing(refusal, () => soundModel(bytes));
    const about = refusing(refusal, () => readMetadata(model.metadata));
    const file = new OpponentFile(new Session(bytes, model.graph, getRuntime), about);
    try {
      await file.#try();
    } catch (cause) {
      await file.release();
      if (!(cause instanceof GraphError)) throw cause;
      throw new RangeError(`${refusal}: ${cause.message}`, { cause });
    }
    return file;
  }

  async #try() {
    const trial = await this.run(firstDecision(this.games[0], this.featureVersion));
    if (trial.logits?.length !== this.actionCount) {
      throw new GraphError(`its inputs and outputs do not fit ${this.games[0]}`);
    }
    // A return is no chance, even when it happens to lie from 0 to 1.
    this.#hasChances = trial.winChance !== null;
  }

  /** A `RangeError` says why it cannot play at this table. @param {Rules} rules */
  checkTable({ game, version, hasCopies }) {
    if (!this.games.includes(game)) {
      throw new RangeError(`game: this opponent plays ${this.games.join(" and ")}, not ${game}`);
    }
    if (version > 2 && this.featureVersion < version) {
      const table = hasCopies ? "copies of a card" : `more than ${SEATS_SHOWN} seats`;
      const cause = `a table with ${table} needs version ${version}`;
      throw new RangeError(`this opponent reads observation version ${this.featureVersion}, and ${cause}`);
    }
  }

  /** The logits by action id and, if the file has it, the chance of winning. @param {Table} table */
  async run(table) {
    const numbers = observation(table, this.featureVersion);
    const mask = Uint8Array.from(range(0, this.actionCount), (move) => Number(has(table.legal, move)));
    const outputs = await this.#session.run({
      observation: { shape: [1, numbers.length], data: numbers },
      action_mask: { shape: [1, mask.length], data: mask },
      ...(this.readsHistory && { history: { shape: [1, ...HISTORY_SHAPE], data: historyOf(table) } }),
    });
    // By name where a file has our names, and otherwise in order.
    const { logits: namedLogits, value: namedValue, ...rest } = outputs;
    const others = Object.values(rest);
    const logits = namedLogits ?? others.shift();
    const chance = (namedValue ?? others[0])?.data[0];
    const isChance = this.#hasChances && chance >= -ROUNDING && chance <= 1 + ROUNDING;
    return { logits: logits?.data, winChance: isChance ? Math.min(Math.max(chance, 0), 1) : null };
  }

  release() {
    return this.#session.release();
  }
}

/** A network need only make sense of positions that a game can reach. @param {GameName} game @param {number} version */
function firstDecision(game, version) {
  const [top, answer, ...hand] = [8, 9, 0, 1, 2, 3, 4, 5, 6].map((card) => VARIANTS[game].naming.moves[card]);
  const dealt = { game, seat: 0, hand, starter: top, house_rules: version > 1 ? {} : null };
  const history = [{ seat: 1, move: answer }];
  return tableOf(
    parseView({ ...dealt, history, hand_sizes: [7, 6], top: answer, suit: top[1], legal: hand }),
  );
}

/** @param {Uint8Array} bytes */
function soundModel(bytes) {
  try {
    return readModel(bytes);
  } catch (cause) {
    throw new RangeError("it is not a whole, self-contained ONNX model", { cause });
  }
}

/** @param {Map<string, string>} metadata */
function readMetadata(metadata) {
  const games = (metadata.get("games") ?? metadata.get("game") ?? "").split(",");
  if (metadata.get("format") !== "eights-opponent" || !games.every((game) => Object.hasOwn(VARIANTS, game))) {
    throw new RangeError("its metadata names no game; write one with `eights export`");
  }
  for (const [key, supported] of Object.entries(VERSIONS)) {
    if (!supported.includes(metadata.get(key) ?? "")) {
      throw new RangeError(`its ${key} is ${metadata.get(key)}; this release reads ${supported.join(", ")}`);
    }
  }
  return {
    games: /** @type {GameName[]} */ (games),
    featureVersion: Number(metadata.get("feature_version")),
    readsHistory: metadata.get("format_version") === "2",
  };
}
