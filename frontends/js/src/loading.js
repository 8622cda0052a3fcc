// From a name or a file to an opponent, as in agents/loading.py.

import { Opponent } from "./agents/learned.js";
import { LEVELS, SCORING } from "./agents/levels.js";
import { OpponentFile } from "./agents/opponent-file.js";
import { seedFrom } from "./agents/random.js";
import { once } from "./agents/read.js";
import { choice } from "./rules/notation.js";
import { checkedOptions, refusing } from "./validation.js";

/** @import * as Eights from "./index.js" */
/** @import { Files } from "./agents/learned.js" */
/** @import { GetRuntime } from "./agents/session.js" */

const MAX_TEMPERATURE = 100;
const OPTIONS = ["level", "temperature", "seed", "runtime"];

// Each address is written out, so that a bundler sees the file and copies it. It is both a path from here
// and a name in the package: Vite's dev server moves this module, and finds the file by the name.
// None is worked out before it is needed, since a CommonJS bundle has no `import.meta.url`.
/** @type {Record<string, () => URL>} */
const ADDRESSES = {
  crazy_eights: () => new URL("eights/models/crazy_eights.onnx", import.meta.url),
  black_jack: () => new URL("eights/models/black_jack.onnx", import.meta.url),
  house_rules: () => new URL("eights/models/house_rules.onnx", import.meta.url),
};

/** @param {GetRuntime} getRuntime For an app that passes no runtime. @returns {typeof Eights.load} */
export function loaderWith(getRuntime) {
  const champions = Object.fromEntries(
    Object.keys(ADDRESSES).map((name) => [name, once(() => openChampion(name, getRuntime))]),
  );
  /** @type {Files} */
  const shipped = {
    fileFor: (rules) => champions[rules.version > 1 ? "house_rules" : rules.game](),
    async release() {}, // Every champion shares them, and they hold no session.
  };

  return async (source = "champion", options = {}) => {
    const {
      level,
      temperature = 0,
      seed,
      runtime,
    } = checkedOptions(options, OPTIONS, { difficulty: "level" });
    if (!(typeof temperature === "number" && temperature >= 0 && temperature <= MAX_TEMPERATURE)) {
      throw new RangeError(`temperature must be a number from 0 to ${MAX_TEMPERATURE}, not ${temperature}`);
    }
    if (level && temperature) throw new RangeError("give a level or a temperature, not both");
    const scoring = SCORING[refusing("level", () => choice(...LEVELS)(level ?? "hard"))];
    if (seed !== undefined && !(Number.isSafeInteger(seed) && seed >= 0)) {
      throw new RangeError(`seed must be a whole number from 0 to ${Number.MAX_SAFE_INTEGER}, not ${seed}`);
    }
    if (typeof source === "string" && source !== "champion" && !/[./:]/.test(source)) {
      throw new RangeError(`unknown agent '${source}'; use champion, or the address of an .onnx file`);
    }
    if (runtime !== undefined && !(runtime?.InferenceSession && runtime.Tensor)) {
      throw new RangeError(
        'runtime must be the module that `import * as runtime from "onnxruntime-web/wasm"` gives',
      );
    }
    const getChosen = runtime ? /** @type {GetRuntime} */ (async () => runtime) : getRuntime;
    const files = source === "champion" ? shipped : alone(await OpponentFile.open(source, getChosen));
    return new Opponent(files, scoring, temperature, seed ?? seedFrom(Math.random));
  };
}

/** @param {OpponentFile} file @returns {Files} */
function alone(file) {
  return { fileFor: async () => file, release: () => file.release() };
}

/** @param {string} name @param {GetRuntime} getRuntime */
async function openChampion(name, getRuntime) {
  const pass = `pass load() the address or the bytes of node_modules/eights/src/eights/models/${name}.onnx`;
  let address;
  try {
    address = ADDRESSES[name]();
  } catch (cause) {
    throw new Error(`this bundle cannot tell where the champion's models are: ${pass}`, { cause });
  }
  const file = await OpponentFile.open(address, getRuntime).catch((cause) => {
    const copy = "copy the folder node_modules/eights/src/eights beside the bundle";
    const help = `If a bundler left it behind, ${copy}, or ${pass}`;
    throw new Error(`cannot load the champion's model: ${cause.message}. ${help}`, { cause });
  });
  return Object.assign(file, { isShipped: true });
}
