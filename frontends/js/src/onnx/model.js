// An ONNX file: its metadata, and its graph as a function.

import { canRun, OPERATORS, OPSETS } from "./operators.js";
import { Message } from "./protobuf.js";
import { BOOL, FLOAT, Lacking, sizeOf, TYPES, zeros } from "./tensor.js";

/** @import { Tensor } from "./tensor.js" */
/** @typedef {Record<string, Tensor>} Tensors */
/** @typedef {(inputs: Tensors) => Tensors} Graph Gives its outputs in the file's order, or throws `Lacking`. */

// The fields' numbers in onnx.proto.
const MODEL = { graph: 7, opset: 8, metadata: 14 };
const OPSET_ID = { domain: 1, version: 2 };
const ENTRY = { key: 1, value: 2 };
const GRAPH = { node: 1, initializer: 5, output: 12, sparseInitializer: 15 };
const VALUE = { name: 1 };
const NODE = { input: 1, output: 2, operator: 4, attribute: 5, domain: 7 };
const ATTRIBUTE = { name: 1, float: 2, integer: 3, text: 4, tensor: 5, integers: 8 };
const TENSOR = { shape: 1, type: 2, name: 8, raw: 9 };

const ENDLESS = 2 ** 63; // The largest int64, as a double. Files give it as the end of a slice.
const HUGE_INTEGERS = "integers beyond 2 ** 53";

/** What is no ONNX file throws a `RangeError`. @param {Uint8Array} bytes */
export function readModel(bytes) {
  const model = new Message(bytes);
  const [graph] = model.messages(MODEL.graph);
  if (!graph) throw new RangeError("there is no graph");
  const entries = model.messages(MODEL.metadata);
  const metadata = new Map(entries.map((entry) => [entry.text(ENTRY.key), entry.text(ENTRY.value)]));
  const opset = model.messages(MODEL.opset).find((id) => !id.text(OPSET_ID.domain));
  try {
    return { metadata, graph: readGraph(graph, opset?.integer(OPSET_ID.version) ?? 0) };
  } catch (error) {
    if (!(error instanceof Lacking)) throw error;
    const handOn = () => {
      throw error;
    };
    return { metadata, graph: handOn };
  }
}

/** @param {Message} graph @param {number} opset @returns {Graph} */
function readGraph(graph, opset) {
  if (!OPSETS.includes(opset)) throw new Lacking(`opset ${opset}`);
  if (graph.all(GRAPH.sparseInitializer).length) throw new Lacking("sparse weights");
  const nodes = graph.messages(GRAPH.node).map(readNode);
  const constants = graph
    .messages(GRAPH.initializer)
    .map((constant) => /** @type {const} */ ([constant.text(TENSOR.name), readTensor(constant)]));
  const outputs = graph.messages(GRAPH.output).map((output) => output.text(VALUE.name));

  return (given) => {
    const values = new Map([...constants, ...Object.entries(given)]);
    // An optional input that is left out has an empty name, and so is undefined.
    const valueOf = (/** @type {string} */ name) => /** @type {Tensor} */ (values.get(name));
    for (const { operator, inputs, attributes, results } of nodes) {
      const operands = inputs.map(valueOf);
      const made = operator(operands, attributes);
      if (Array.isArray(made)) made.forEach((tensor, index) => values.set(results[index], tensor));
      else values.set(results[0], keptWhole(made, operands));
    }
    return Object.fromEntries(outputs.map((name) => [name, valueOf(name)]));
  };
}

/**
 * Integers are worked out as doubles, so each loses its fraction here. One that is too large to be exact may
 * only be passed along.
 * @param {Tensor} result @param {Tensor[]} operands
 */
function keptWhole(result, operands) {
  const { data } = result;
  for (let at = 0; data instanceof Float64Array && at < data.length; at++) {
    data[at] = Math.trunc(data[at]) + 0; // The sum turns -0 into 0.
    if (Number.isSafeInteger(data[at])) continue;
    if (!operands.some((operand) => operand?.data.includes(data[at]))) throw new Lacking(HUGE_INTEGERS);
  }
  return result;
}

/** @param {Message} node */
function readNode(node) {
  const [name, results] = [node.text(NODE.operator), node.texts(NODE.output)];
  const attributes = Object.fromEntries(node.messages(NODE.attribute).map(readAttribute));
  attributes.outputs = results.length;
  if (node.text(NODE.domain) || !canRun(name, attributes)) throw new Lacking(`the operator ${name}`);
  return { operator: OPERATORS[name], inputs: node.texts(NODE.input), attributes, results };
}

/** @param {Message} attribute @returns {[string, any]} */
function readAttribute(attribute) {
  const name = attribute.text(ATTRIBUTE.name);
  const has = (/** @type {number} */ field) => attribute.all(field).length > 0;
  if (has(ATTRIBUTE.float)) return [name, attribute.raw(ATTRIBUTE.float).getFloat32(0, true)];
  if (has(ATTRIBUTE.text)) return [name, attribute.text(ATTRIBUTE.text)];
  if (has(ATTRIBUTE.tensor)) return [name, readTensor(attribute.messages(ATTRIBUTE.tensor)[0])];
  if (has(ATTRIBUTE.integers)) return [name, attribute.integers(ATTRIBUTE.integers)];
  return [name, attribute.integer(ATTRIBUTE.integer)];
}

/** @param {Message} stored */
function readTensor(stored) {
  const [type, shape, raw] = [
    stored.integer(TENSOR.type),
    stored.integers(TENSOR.shape),
    stored.raw(TENSOR.raw),
  ];
  const Type = TYPES.get(type);
  if (!Type || raw.byteLength !== sizeOf(shape) * Type.BYTES_PER_ELEMENT) {
    throw new Lacking("numbers that are not stored as raw float32, int64 or bool");
  }
  const tensor = zeros(Type, shape);
  for (let at = 0; at < tensor.data.length; at++) {
    if (type === FLOAT) tensor.data[at] = raw.getFloat32(4 * at, true);
    else tensor.data[at] = type === BOOL ? raw.getUint8(at) : asDouble(raw.getBigInt64(8 * at, true));
  }
  return tensor;
}

/** @param {bigint} integer */
function asDouble(integer) {
  const double = Number(integer);
  if (Number.isSafeInteger(double) || Math.abs(double) === ENDLESS) return double;
  throw new Lacking(HUGE_INTEGERS);
}
