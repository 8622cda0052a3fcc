// A file's graph, run in plain JavaScript where that is exact, and otherwise in onnxruntime-web.

import { Lacking } from "../onnx/tensor.js";
import { once } from "./read.js";

/** @import * as Full from "onnxruntime-web/wasm" */
/** @import { Graph, Tensors } from "../onnx/model.js" */
/** @import { Tensor } from "../onnx/tensor.js" */
/** @typedef {() => Promise<Pick<typeof Full, "InferenceSession" | "Tensor">>} GetRuntime */

/** The fault is in the file, and not in getting the runtime. */
export class GraphError extends RangeError {}

/** The runtime's memory is out of the collector's reach. This frees what an app drops with no `dispose`. */
const dropped = new FinalizationRegistry((/** @type {Full.InferenceSession} */ full) => full.release());

export class Session {
  #graph;
  #open;
  /** @type {Full.InferenceSession | undefined} */
  #full;
  #needs = "";

  /** @param {Uint8Array} bytes @param {Graph} graph @param {GetRuntime} getRuntime */
  constructor(bytes, graph, getRuntime) {
    this.#graph = graph;
    this.#open = once(async () => {
      const runtime = await getRuntime().catch((cause) => {
        throw new Error(`this file needs onnxruntime-web, for ${this.#needs}: ${cause.message}`, { cause });
      });
      this.#full = await runtime.InferenceSession.create(bytes, { logSeverityLevel: 4 }).catch((error) => {
        throw String(error).includes("Can't create a session") ? graphError(error) : error;
      });
      dropped.register(this, this.#full, this);
      return { runtime, full: this.#full };
    });
  }

  /** The outputs, in the file's order. @param {Tensors} inputs @returns {Promise<Tensors>} */
  async run(inputs) {
    try {
      if (!this.#needs) return this.#graph(inputs);
    } catch (error) {
      if (!(error instanceof Lacking)) throw graphError(error);
      this.#needs = error.message;
    }
    const { runtime, full } = await this.#open();
    try {
      const given = full.inputNames.map((name) => [name, converted(inputs[name], runtime.Tensor)]);
      const outputs = await full.run(Object.fromEntries(given));
      return Object.fromEntries(
        full.outputNames.map((name) => [
          name,
          { shape: [...outputs[name].dims], data: /** @type {Float32Array} */ (outputs[name].data) },
        ]),
      );
    } catch (error) {
      throw graphError(error);
    }
  }

  async release() {
    if (dropped.unregister(this)) await this.#full?.release();
  }
}

/** @param {unknown} cause */
function graphError(cause) {
  return new GraphError(`the opponent's network cannot run (${cause})`, { cause });
}

/** @param {Tensor} tensor @param {typeof Full.Tensor} FullTensor */
function converted({ shape, data }, FullTensor) {
  if (data instanceof Float32Array) return new FullTensor("float32", data, shape);
  if (data instanceof Uint8Array) return new FullTensor("bool", data, shape);
  return new FullTensor("int64", BigInt64Array.from(data, BigInt), shape);
}
