// From a name or a file to an opponent, as in agents/loading.py.

import { Opponent } from "./agents/learned.js";
import { SCORING } from "./agents/levels.js";
import { OpponentFile } from "./agents/opponent-file.js";
import { seedFrom } from "./agents/random.js";
import { once } from "./agents/read.js";
import { choice } from "./rules/notation.js";
import { refusing } from "./validation.js";

/** @import * as Eights from "./index.js" */
/** @import { Rules } from "./rules/house.js" */
/** @import { Runtime } from "./agents/opponent-file.js" */

const MAX_TEMPERATURE = 100;

/** @param {Runtime} runtime @returns {typeof Eights.load} */
export function loaderWith(runtime) {
  const shipped = (/** @type {URL} */ address) => once(() => OpponentFile.open(address, runtime));
  // Each address is written out, so that a bundler sees the file and copies it. It is both a path from here
  // and a name in the package: Vite's dev server moves this module, and finds the file by the name.
  const champions = {
    crazy_eights: shipped(new URL("eights/models/crazy_eights.onnx", import.meta.url)),
    black_jack: shipped(new URL("eights/models/black_jack.onnx", import.meta.url)),
    house_rules: shipped(new URL("eights/models/house_rules.onnx", import.meta.url)),
  };
  /** @param {Rules} rules */
  const championFor = (rules) => champions[rules.isHouse ? "house_rules" : rules.game]();

  return async (source = "champion", { level, temperature = 0, seed } = {}) => {
    if (!(typeof temperature === "number" && temperature >= 0 && temperature <= MAX_TEMPERATURE)) {
      throw new RangeError(`temperature must be a number from 0 to ${MAX_TEMPERATURE}, not ${temperature}`);
    }
    if (level && temperature) throw new RangeError("give a level or a temperature, not both");
    const scoring = SCORING[refusing("level", () => choice("easy", "medium", "hard")(level ?? "hard"))];
    if (seed !== undefined && !(Number.isSafeInteger(seed) && seed >= 0)) {
      throw new RangeError(`seed must be a whole number from 0 to ${Number.MAX_SAFE_INTEGER}, not ${seed}`);
    }
    if (typeof source === "string" && source !== "champion" && !/[./:]/.test(source)) {
      throw new RangeError(`unknown agent '${source}'; use champion, or the address of an .onnx file`);
    }
    const own = source === "champion" ? null : await OpponentFile.open(source, runtime);
    return new Opponent(
      own ? async () => own : championFor,
      scoring,
      temperature,
      seed ?? seedFrom(Math.random),
    );
  };
}
