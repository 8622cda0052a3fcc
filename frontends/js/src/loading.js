// From a name or a file to an opponent, as in agents/loading.py.

import { Opponent } from "./opponent.js";
import { OpponentFile } from "./opponent-file.js";
import { seededRandom } from "./random.js";
import { once } from "./read.js";

/** @import * as Eights from "./index.js" */
/** @import { Runtime } from "./opponent-file.js" */

const MAX_TEMPERATURE = 100;

/** @param {Runtime} runtime @returns {typeof Eights.load} */
export function loaderWith(runtime) {
  const shipped = (/** @type {URL} */ address) => once(() => OpponentFile.open(address, runtime));
  // Each address is written out, so that a bundler sees the file and copies it. It is both a path from here
  // and a name in the package: Vite's dev server moves this module, and finds the file by the name.
  const champions = {
    crazy_eights: shipped(new URL("eights/models/crazy_eights.onnx", import.meta.url)),
    black_jack: shipped(new URL("eights/models/black_jack.onnx", import.meta.url)),
  };

  return async (source = "champion", { temperature = 0, seed } = {}) => {
    if (!(typeof temperature === "number" && temperature >= 0 && temperature <= MAX_TEMPERATURE)) {
      throw new RangeError(`temperature must be a number from 0 to ${MAX_TEMPERATURE}, not ${temperature}`);
    }
    if (seed !== undefined && !(Number.isSafeInteger(seed) && seed >= 0)) {
      throw new RangeError(`seed must be a whole number from 0 to ${Number.MAX_SAFE_INTEGER}, not ${seed}`);
    }
    if (typeof source === "string" && source !== "champion" && !/[./:]/.test(source)) {
      throw new RangeError(`unknown agent '${source}'; use champion, or the address of an .onnx file`);
    }
    const own = source === "champion" ? null : await OpponentFile.open(source, runtime);
    const random = seededRandom(seed ?? Math.floor(Math.random() * 2 ** 53));
    return new Opponent(async (view) => own ?? champions[view.game](), temperature, random);
  };
}
