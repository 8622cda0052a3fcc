// The entry `eights/small`, which never names onnxruntime-web, so that no bundler copies it.
// index.d.ts documents both entries, and the type checker holds them to it.

import { LEVELS as LEVEL_NAMES } from "./agents/levels.js";
import { NEWEST_VERSION, observation } from "./knowledge/features.js";
import { Memory as HandMemory } from "./knowledge/memory.js";
import { tableOf } from "./knowledge/replay.js";
import { parseView } from "./knowledge/view.js";
import { loaderWith } from "./loading.js";
import { readField, wholeNumber } from "./validation.js";

/** @import * as Eights from "./index.js" */

/** @type {typeof Eights.LEVELS} */
export const LEVELS = LEVEL_NAMES;

/** @type {typeof Eights.Memory} */
export const Memory = HandMemory;

export const load = loaderWith(async () => {
  throw new Error('run `npm install onnxruntime-web`, and import load from "eights", not "eights/small"');
});

/** @type {typeof Eights.observe} */
export function observe(given, version) {
  const view = parseView(given);
  const own = view.rules.version;
  const wanted = readField("version", wholeNumber(own, NEWEST_VERSION), version ?? own);
  return observation(tableOf(view, false), wanted);
}
