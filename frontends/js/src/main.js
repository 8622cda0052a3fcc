// The package's entry. index.d.ts documents it, and the type checker holds the two together.

import { setOf } from "./cards.js";
import { observation } from "./features.js";
import { Opponent } from "./opponent.js";
import { OpponentFile } from "./opponent-file.js";
import { seededRandom } from "./random.js";
import { Replay } from "./replay.js";
import { parseView } from "./view.js";

/** @import * as Eights from "./index.js" */

const MAX_TEMPERATURE = 100;

/** @type {typeof Eights.LEVELS} */
export const LEVELS = Object.freeze({ easy: 40, medium: 12, hard: 0 });

/** @type {Promise<OpponentFile[]> | undefined} */
let champions;

/** @type {typeof Eights.load} */
export async function load(source = "champion", { temperature = 0, seed } = {}) {
  if (!(typeof temperature === "number" && temperature >= 0 && temperature <= MAX_TEMPERATURE)) {
    throw new RangeError(`temperature must be a number from 0 to ${MAX_TEMPERATURE}, not ${temperature}`);
  }
  if (seed !== undefined && !(Number.isSafeInteger(seed) && seed >= 0)) {
    throw new RangeError(`seed must be a whole number from 0 to ${Number.MAX_SAFE_INTEGER}, not ${seed}`);
  }
  if (typeof source === "string" && source !== "champion" && !/[./:]/.test(source)) {
    throw new RangeError(`unknown agent '${source}'; use champion, or the address of an .onnx file`);
  }
  const files =
    source === "champion" ? await (champions ??= openChampions()) : [await OpponentFile.open(source)];
  return new Opponent(files, temperature, seededRandom(seed ?? Math.floor(Math.random() * 2 ** 53)));
}

/** @type {typeof Eights.observe} */
export function observe(given) {
  const view = parseView(given);
  return observation(view, new Replay(view), setOf(view.legal.map(({ move }) => move)));
}

async function openChampions() {
  try {
    // Each address is written out, so that a bundler sees the file and copies it.
    return await Promise.all([
      OpponentFile.open(new URL("../models/crazy_eights.onnx", import.meta.url)),
      OpponentFile.open(new URL("../models/black_jack.onnx", import.meta.url)),
    ]);
  } catch (error) {
    champions = undefined; // A lost connection need not last: the next call tries again.
    throw error;
  }
}
