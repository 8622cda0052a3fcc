// The onnxruntime-web that the app has installed, if it has. Nothing of it is fetched until a file needs it.

import { nodeFiles, once } from "./read.js";

const IN_AN_IMPORT_MAP = "onnxruntime-web/wasm";

export const installedRuntime = once(async () => {
  const runtime = await imported();
  const { wasm } = runtime.env;
  wasm.numThreads ??= 1; // The networks are small, and threads need special headers on a page.
  if (!nodeFiles && !wasm.wasmPaths) wasm.wasmBinary ??= await webAssembly();
  return runtime;
});

/** Bundlers build without a module that is imported inside a `try`. Vite puts an empty one in its place. */
async function imported() {
  try {
    const runtime = await import("onnxruntime-web/wasm");
    if (!runtime.InferenceSession) throw new Error("it is not in the bundle");
    return runtime;
  } catch (cause) {
    const unbundled = `in a page with no bundler, map "${IN_AN_IMPORT_MAP}" too`;
    const help = `${unbundled}; in a service worker, import it yourself and pass it to load() as \`runtime\``;
    throw new Error(`run \`npm install onnxruntime-web\`; ${help} (${cause})`, { cause });
  }
}

/**
 * Left to fetch this itself, the runtime would never try a second time, nor find it under Vite 6's dev server.
 * Under Vite 8's and under Next.js there is no file at our address, and the runtime does find its own.
 */
async function webAssembly() {
  const address = webAssemblyAddress();
  if (address.protocol === "file:") return undefined; // As Turbopack leaves it.
  const response = await fetch(address);
  if (response.status >= 500) throw new Error(`cannot fetch ${response.url}: HTTP ${response.status}`);
  const isThere = response.ok && !response.headers.get("content-type")?.startsWith("text/html");
  return isThere ? response.arrayBuffer() : undefined;
}

function webAssemblyAddress() {
  try {
    return new URL("ort-wasm-simd-threaded.wasm", import.meta.resolve(IN_AN_IMPORT_MAP));
  } catch {
    // There is no import map, so a bundler has been here, and has put its own copy's address in this one's place.
    return new URL(/* webpackIgnore: true */ "onnxruntime-web/ort-wasm-simd-threaded.wasm", import.meta.url);
  }
}
