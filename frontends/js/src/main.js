// The entry `eights`: all of `eights/small`, and onnxruntime-web for a file that needs it.

import { loaderWith } from "./loading.js";
import { openInRuntime } from "./agents/runtime.js";

export * from "./small.js";
export const load = loaderWith(openInRuntime);
