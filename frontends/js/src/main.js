// The entry `eights`: all of `eights/small`, and the app's onnxruntime-web for a file that needs it.

import { loaderWith } from "./loading.js";
import { installedRuntime } from "./agents/runtime.js";

export * from "./small.js";
export const load = loaderWith(installedRuntime);
