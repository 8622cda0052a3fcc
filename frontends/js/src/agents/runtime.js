// onnxruntime-web, for a file with operators that onnx/ lacks. Nothing of it is fetched before then.

import { nodeFiles, once } from "./read.js";

/** @import { Graph } from "../onnx/model.js" */

const IN_AN_IMPORT_MAP = "onnxruntime-web/wasm";

const started = once(async () => {
  const runtime = await import("onnxruntime-web/wasm");
  const { wasm } = runtime.env;
  wasm.numThreads ??= 1; // The networks are small, and threads need special headers on a page.
  if (!nodeFiles && !wasm.wasmPaths) wasm.wasmBinary ??= await webAssembly();
  return runtime;
});

/** Null if the runtime finds the file unsound. @param {Uint8Array} model @returns {Promise<Graph | null>} */
export async function openInRuntime(model) {
  const { InferenceSession, Tensor } = await started();
  const session = await InferenceSession.create(model, { logSeverityLevel: 4 }).catch((error) => {
    if (!String(error).includes("Can't create a session")) throw error;
  });
  if (!session) return null;
  return async ({ observation, action_mask: mask }) => {
    const outputs = await session.run({
      observation: new Tensor("float32", /** @type {Float32Array} */ (observation.data), observation.shape),
      action_mask: new Tensor("bool", /** @type {Uint8Array} */ (mask.data), mask.shape),
    });
    return Object.fromEntries(
      session.outputNames.map((name) => [
        name,
        { shape: [...outputs[name].dims], data: /** @type {Float32Array} */ (outputs[name].data) },
      ]),
    );
  };
}

/**
 * Left to fetch this itself, the runtime would never try a second time, nor find it under Vite 6's dev server.
 * Vite 8's has no file at our address, and there the runtime does find its own.
 */
async function webAssembly() {
  const response = await fetch(webAssemblyAddress());
  if (response.status >= 500) throw new Error(`cannot fetch ${response.url}: HTTP ${response.status}`);
  const isThere = response.ok && !response.headers.get("content-type")?.startsWith("text/html");
  return isThere ? response.arrayBuffer() : undefined;
}

function webAssemblyAddress() {
  try {
    return new URL("ort-wasm-simd-threaded.wasm", import.meta.resolve(IN_AN_IMPORT_MAP));
  } catch {
    // There is no import map, so a bundler has been here, and has put its own copy's address in this one's place.
    return new URL("onnxruntime-web/ort-wasm-simd-threaded.wasm", import.meta.url);
  }
}
