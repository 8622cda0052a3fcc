// An exported opponent: one .onnx file, with metadata that says what it plays.

import { env, InferenceSession, Tensor } from "onnxruntime-web/wasm";
import { GAMES, has, range } from "./cards.js";
import { FEATURE_VERSION } from "./features.js";
import { metadataOf } from "./metadata.js";

/** @import { GameName, OpponentSource } from "./index.js" */

const VERSIONS = { format_version: 1, feature_version: FEATURE_VERSION };

export class OpponentFile {
  #session;

  /** @param {InferenceSession} session @param {GameName} game */
  constructor(session, game) {
    this.#session = session;
    this.game = game;
  }

  /** @param {OpponentSource} source */
  static async open(source) {
    const isAddress = typeof source === "string" || source instanceof URL;
    const model = isAddress ? await read(source) : new Uint8Array(source);
    /** @param {string} cause */
    const refusal = (cause) =>
      new RangeError(`${isAddress ? source : "this"} is not an Eights opponent: ${cause}`);

    env.wasm.numThreads ??= 1; // The networks are small, and threads need special headers on a page.
    const session = await InferenceSession.create(model, { logSeverityLevel: 4 }).catch((error) => {
      const isTheFilesFault = String(error).includes("Can't create a session");
      throw isTheFilesFault ? refusal("it is not a whole, self-contained ONNX model") : error;
    });
    const metadata = metadataOf(model);
    const game = metadata.get("game") ?? "";
    if (metadata.get("format") !== "eights-opponent" || !Object.hasOwn(GAMES, game)) {
      throw refusal("its metadata names no game; write one with `eights export`");
    }
    for (const [key, supported] of Object.entries(VERSIONS)) {
      const found = metadata.get(key);
      if (found !== String(supported))
        throw refusal(`its ${key} is ${found}; this release reads ${supported}`);
    }
    return new OpponentFile(session, /** @type {GameName} */ (game));
  }

  /**
   * The logits by action id and, if the file has it, the chance of winning.
   * @param {Float32Array} observation @param {bigint} legal
   */
  async run(observation, legal) {
    const mask = range(0, GAMES[this.game].actions).map((move) => has(legal, move));
    const outputs = await this.#session.run({
      observation: new Tensor("float32", observation, [1, observation.length]),
      action_mask: new Tensor("bool", mask, [1, mask.length]),
    });
    const [logits, value] = this.#session.outputNames.map(
      (name) => /** @type {Float32Array} */ (outputs[name].data),
    );
    return { logits, winChance: value?.[0] ?? null };
  }
}

/** @param {string | URL} address */
async function read(address) {
  // Asked for by name, not imported, so that a bundler for pages never looks for it.
  const files = globalThis.process?.getBuiltinModule?.("node:fs/promises");
  if (files && !/^(https?|data|blob):/.test(String(address))) return files.readFile(address);
  const response = await fetch(address);
  if (!response.ok) throw new Error(`cannot fetch ${address}: HTTP ${response.status}`);
  return new Uint8Array(await response.arrayBuffer());
}
