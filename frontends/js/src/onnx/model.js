// An ONNX file: its metadata and, if it keeps to our operators, its graph as a function.

import { OPERATORS, OPSET } from "./operators.js";
import { Message } from "./protobuf.js";
import { BOOL, FLOAT, sizeOf, TYPES, zeros } from "./tensor.js";

/** @import { Tensor } from "./tensor.js" */
/** @typedef {Record<string, Tensor>} Tensors */
/** @typedef {(inputs: Tensors) => Tensors | Promise<Tensors>} Graph Gives its outputs in the file's order. */

// The fields' numbers in onnx.proto.
const MODEL = { graph: 7, opset: 8, metadata: 14 };
const OPSET_ID = { domain: 1, version: 2 };
const ENTRY = { key: 1, value: 2 };
const GRAPH = { node: 1, initializer: 5, output: 12, sparseInitializer: 15 };
const VALUE = { name: 1 };
const NODE = { input: 1, output: 2, operator: 4, attribute: 5, domain: 7 };
const ATTRIBUTE = { name: 1, float: 2, integer: 3, integers: 8 };
const TENSOR = { shape: 1, type: 2, name: 8, raw: 9 };

/**
 * `graph` is null for a file that needs a full runtime. What is no ONNX file throws a `RangeError`.
 * @param {Uint8Array} bytes
 */
export function readModel(bytes) {
  const model = new Message(bytes);
  const [graph] = model.messages(MODEL.graph);
  if (!graph) throw new RangeError("there is no graph");
  const entries = model.messages(MODEL.metadata);
  const opset = model.messages(MODEL.opset).find((id) => !id.text(OPSET_ID.domain));
  return {
    metadata: new Map(entries.map((entry) => [entry.text(ENTRY.key), entry.text(ENTRY.value)])),
    graph: opset?.integer(OPSET_ID.version) === OPSET ? readGraph(graph) : null,
  };
}

/** @param {Message} graph @returns {Graph | null} */
function readGraph(graph) {
  const nodes = graph.messages(GRAPH.node).map(readNode);
  if (!nodes.every((node) => node !== null) || graph.all(GRAPH.sparseInitializer).length) return null;
  const constants = graph.messages(GRAPH.initializer).map(readConstant);
  if (!constants.every((constant) => constant !== null)) return null;
  const outputs = graph.messages(GRAPH.output).map((output) => output.text(VALUE.name));

  return (given) => {
    const values = new Map([...constants, ...Object.entries(given)]);
    // An optional input that is left out has an empty name, and so is undefined.
    const valueOf = (/** @type {string} */ name) => /** @type {Tensor} */ (values.get(name));
    for (const { operator, inputs, attributes, output } of nodes) {
      values.set(output, operator(inputs.map(valueOf), attributes));
    }
    return Object.fromEntries(outputs.map((name) => [name, valueOf(name)]));
  };
}

/** @param {Message} node */
function readNode(node) {
  const name = node.text(NODE.operator);
  if (node.text(NODE.domain) || !Object.hasOwn(OPERATORS, name)) return null;
  const attributes = Object.fromEntries(node.messages(NODE.attribute).map(readAttribute));
  if (name === "Cast" && !TYPES.has(attributes.to)) return null;
  return {
    operator: OPERATORS[name],
    inputs: node.texts(NODE.input),
    attributes,
    output: node.text(NODE.output),
  };
}

/** @param {Message} attribute @returns {[string, any]} */
function readAttribute(attribute) {
  const name = attribute.text(ATTRIBUTE.name);
  if (attribute.all(ATTRIBUTE.float).length)
    return [name, attribute.raw(ATTRIBUTE.float).getFloat32(0, true)];
  if (attribute.all(ATTRIBUTE.integers).length) return [name, attribute.integers(ATTRIBUTE.integers)];
  return [name, attribute.integer(ATTRIBUTE.integer)];
}

/** @param {Message} constant @returns {[string, Tensor] | null} */
function readConstant(constant) {
  const [type, shape, raw] = [
    constant.integer(TENSOR.type),
    constant.integers(TENSOR.shape),
    constant.raw(TENSOR.raw),
  ];
  const Type = TYPES.get(type);
  if (!Type || raw.byteLength !== sizeOf(shape) * Type.BYTES_PER_ELEMENT) return null;
  const tensor = zeros(Type, shape);
  for (let at = 0; at < tensor.data.length; at++) {
    if (type === FLOAT) tensor.data[at] = raw.getFloat32(4 * at, true);
    else tensor.data[at] = type === BOOL ? raw.getUint8(at) : Number(raw.getBigInt64(8 * at, true));
  }
  return [constant.text(TENSOR.name), tensor];
}
