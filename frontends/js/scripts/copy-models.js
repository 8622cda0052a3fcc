// The package ships the repository's models, which are committed only once. npm runs this before it packs.

import { cpSync } from "node:fs";

for (const file of ["crazy_eights.onnx", "black_jack.onnx"]) {
  cpSync(new URL(`../../../models/${file}`, import.meta.url), new URL(`../models/${file}`, import.meta.url));
}
