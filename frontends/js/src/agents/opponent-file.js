// An exported opponent: one .onnx file, with metadata that says what it plays. As in agents/networks/opponent_file.py.

import { OBSERVATION_SIZES } from "../knowledge/features.js";
import { HISTORY_SHAPE, historyOf } from "../knowledge/history.js";
import { readModel } from "../onnx/model.js";
import { has, range } from "../rules/cards.js";
import { ACTION_COUNTS } from "../rules/house.js";
import { MOVES } from "../rules/names.js";
import { refusing } from "../validation.js";
import { read } from "./read.js";

/** @import { GameName, OpponentSource } from "../index.js" */
/** @import { Graph } from "../onnx/model.js" */
/** @typedef {(model: Uint8Array, needs: string) => Promise<Graph | null>} Runtime */

const VERSIONS = { format_version: ["1", "2"], feature_version: Object.keys(OBSERVATION_SIZES) };
const UNSOUND = "it is not a whole, self-contained ONNX model";
const NO_HISTORY = { history: null, seat: 0, hand_sizes: [] };
const ROUNDING = 1e-6; // The runtime's sigmoid can give a little more than 1.

export class OpponentFile {
  #graph;
  #hasChances = true;

  /** @param {Graph} graph @param {{ games: GameName[], featureVersion: number, readsHistory: boolean }} about */
  constructor(graph, { games, featureVersion, readsHistory }) {
    this.#graph = graph;
    this.games = games;
    this.featureVersion = featureVersion;
    this.readsHistory = readsHistory;
    this.actionCount = featureVersion > 1 ? MOVES.length : ACTION_COUNTS[games[0]];
  }

  /** @param {OpponentSource} source @param {Runtime} runtime For a file that onnx/ cannot run. */
  static async open(source, runtime) {
    const isAddress = typeof source === "string" || source instanceof URL;
    const bytes = isAddress ? await read(source) : new Uint8Array(source);
    const refusal = `${isAddress ? source : "this"} is not an Eights opponent`;

    const model = refusing(refusal, () => soundModel(bytes));
    const about = refusing(refusal, () => readMetadata(model.metadata));
    const graph = model.graph ?? (await runtime(bytes, model.needs));
    if (!graph) throw new RangeError(`${refusal}: ${UNSOUND}`);

    const file = new OpponentFile(graph, about);
    const trial = await file
      .run(new Float32Array(OBSERVATION_SIZES[file.featureVersion]), ~0n)
      .catch(() => null);
    if (trial?.logits.length !== file.actionCount) {
      throw new RangeError(`${refusal}: its inputs and outputs do not fit ${file.games[0]}`);
    }
    // A return is no chance, even when it happens to lie from 0 to 1.
    file.#hasChances = trial.winChance !== null;
    return file;
  }

  /**
   * The logits by action id and, if the file has it, the chance of winning.
   * @param {Float32Array} observation @param {bigint} legal
   * @param {Parameters<typeof historyOf>[0]} [table] For a file that reads the history.
   */
  async run(observation, legal, table = NO_HISTORY) {
    const mask = Uint8Array.from(range(0, this.actionCount), (move) => Number(has(legal, move)));
    const outputs = await this.#graph({
      observation: { shape: [1, observation.length], data: observation },
      action_mask: { shape: [1, mask.length], data: mask },
      ...(this.readsHistory && { history: { shape: [1, ...HISTORY_SHAPE], data: historyOf(table) } }),
    });
    // By name where a file has our names, and otherwise in order.
    const { logits: namedLogits, value: namedValue, ...rest } = outputs;
    const others = Object.values(rest);
    const logits = namedLogits ?? others.shift();
    const chance = (namedValue ?? others[0])?.data[0];
    const isChance = this.#hasChances && chance >= -ROUNDING && chance <= 1 + ROUNDING;
    return { logits: logits.data, winChance: isChance ? Math.min(Math.max(chance, 0), 1) : null };
  }
}

/** @param {Uint8Array} bytes */
function soundModel(bytes) {
  try {
    return readModel(bytes);
  } catch (cause) {
    throw new RangeError(UNSOUND, { cause });
  }
}

/** @param {Map<string, string>} metadata */
function readMetadata(metadata) {
  const games = (metadata.get("games") ?? metadata.get("game") ?? "").split(",");
  if (
    metadata.get("format") !== "eights-opponent" ||
    !games.every((game) => Object.hasOwn(ACTION_COUNTS, game))
  ) {
    throw new RangeError("its metadata names no game; write one with `eights export`");
  }
  for (const [key, supported] of Object.entries(VERSIONS)) {
    if (!supported.includes(metadata.get(key) ?? "")) {
      throw new RangeError(
        `its ${key} is ${metadata.get(key)}; this release reads ${supported.join(" and ")}`,
      );
    }
  }
  return {
    games: /** @type {GameName[]} */ (games),
    featureVersion: Number(metadata.get("feature_version")),
    readsHistory: metadata.get("format_version") === "2",
  };
}
