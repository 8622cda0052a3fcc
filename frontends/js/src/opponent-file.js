// An exported opponent: one .onnx file, with metadata that says what it plays.

import { GAMES, has, range } from "./cards.js";
import { FEATURE_VERSION } from "./features.js";
import { readModel } from "./onnx/model.js";
import { read } from "./read.js";

/** @import { GameName, OpponentSource } from "./index.js" */
/** @import { Graph } from "./onnx/model.js" */
/** @typedef {(model: Uint8Array) => Promise<Graph | null>} Runtime */

const VERSIONS = { format_version: 1, feature_version: FEATURE_VERSION };
const UNSOUND = "it is not a whole, self-contained ONNX model";

export class OpponentFile {
  #graph;

  /** @param {Graph} graph @param {GameName} game */
  constructor(graph, game) {
    this.#graph = graph;
    this.game = game;
  }

  /** @param {OpponentSource} source @param {Runtime} runtime For a file that onnx/ cannot run. */
  static async open(source, runtime) {
    const isAddress = typeof source === "string" || source instanceof URL;
    const bytes = isAddress ? await read(source) : new Uint8Array(source);
    /** @param {string} cause */
    const refusal = (cause) =>
      new RangeError(`${isAddress ? source : "this"} is not an Eights opponent: ${cause}`);

    let model;
    try {
      model = readModel(bytes);
    } catch {
      throw refusal(UNSOUND);
    }
    const { metadata } = model;
    const game = metadata.get("game") ?? "";
    if (metadata.get("format") !== "eights-opponent" || !Object.hasOwn(GAMES, game)) {
      throw refusal("its metadata names no game; write one with `eights export`");
    }
    for (const [key, supported] of Object.entries(VERSIONS)) {
      const found = metadata.get(key);
      if (found !== String(supported))
        throw refusal(`its ${key} is ${found}; this release reads ${supported}`);
    }
    const graph = model.graph ?? (await runtime(bytes));
    if (!graph) throw refusal(UNSOUND);
    return new OpponentFile(graph, /** @type {GameName} */ (game));
  }

  /**
   * The logits by action id and, if the file has it, the chance of winning.
   * @param {Float32Array} observation @param {bigint} legal
   */
  async run(observation, legal) {
    const mask = Uint8Array.from(range(0, GAMES[this.game].actions), (move) => Number(has(legal, move)));
    const outputs = await this.#graph({
      observation: { shape: [1, observation.length], data: observation },
      action_mask: { shape: [1, mask.length], data: mask },
    });
    const [logits, value] = outputs.logits ? [outputs.logits, outputs.value] : Object.values(outputs);
    return { logits: logits.data, winChance: value?.data[0] ?? null };
  }
}
