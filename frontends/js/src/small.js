// The entry `eights/small`, which never names onnxruntime-web, so that no bundler copies it.
// index.d.ts documents both entries, and the type checker holds them to it.

import { setOf } from "./cards.js";
import { observation } from "./features.js";
import { loaderWith } from "./loading.js";
import { Replay } from "./replay.js";
import { parseView } from "./view.js";

/** @import * as Eights from "./index.js" */

/** @type {typeof Eights.LEVELS} */
export const LEVELS = Object.freeze({ easy: 40, medium: 12, hard: 0 });

export const load = loaderWith(async () => {
  throw new RangeError('this file needs onnxruntime-web: import load from "eights", not "eights/small"');
});

/** @type {typeof Eights.observe} */
export function observe(given) {
  const view = parseView(given);
  return observation(view, new Replay(view), setOf(view.legal.map(({ move }) => move)));
}
