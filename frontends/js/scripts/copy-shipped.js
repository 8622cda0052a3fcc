// The package ships the repository's models and licence, which are committed only once. npm runs this before it packs.

import { cpSync } from "node:fs";

const at = (path) => new URL(path, import.meta.url);

cpSync(at("../../../LICENSE"), at("../LICENSE"));
cpSync(at("../../../models"), at("../src/eights/models"), {
  recursive: true,
  filter: (path) => /(models|\.onnx)$/.test(path),
});
