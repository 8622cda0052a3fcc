// The operators of the graphs that `eights train` writes, as opset 15 defines them.

import {
  broadcast,
  commonShape,
  elementwise,
  reduced,
  sizeOf,
  strided,
  stridesOf,
  transposed,
  typeOf,
  TYPES,
  within,
  zeros,
} from "./tensor.js";

/** @import { Elements, Tensor, Type } from "./tensor.js" */
/** @typedef {(inputs: Tensor[], attributes: Record<string, any>) => Tensor} Operator */

export const OPSET = 15;

/** @type {Record<string, Operator>} */
export const OPERATORS = {
  Add: arithmetic((a, b) => a + b),
  Sub: arithmetic((a, b) => a - b),
  Mul: arithmetic((a, b) => a * b),
  Div: ([a, b]) =>
    elementwise(
      typeOf(a),
      [a, b],
      a.data instanceof Float32Array ? (x, y) => x / y : (x, y) => Math.trunc(x / y),
    ),
  Relu: arithmetic((x) => Math.max(x, 0)),
  Sigmoid: arithmetic((x) => 1 / (1 + Math.exp(-x))),
  Exp: arithmetic((x) => Math.exp(x)),
  Log: arithmetic((x) => Math.log(x)),
  Min: (inputs) => inputs.reduce((a, b) => elementwise(typeOf(a), [a, b], (x, y) => Math.min(x, y))),
  Max: (inputs) => inputs.reduce((a, b) => elementwise(typeOf(a), [a, b], (x, y) => Math.max(x, y))),

  Less: (inputs) => elementwise(Uint8Array, inputs, (a, b) => Number(a < b)),
  Greater: (inputs) => elementwise(Uint8Array, inputs, (a, b) => Number(a > b)),
  Equal: (inputs) => elementwise(Uint8Array, inputs, (a, b) => Number(a === b)),
  Where: (inputs) => elementwise(typeOf(inputs[1]), inputs, (holds, a, b) => (holds ? a : b)),
  Cast(inputs, { to }) {
    const Type = /** @type {Type} */ (TYPES.get(to));
    if (Type === Uint8Array) return elementwise(Type, inputs, (x) => Number(x !== 0));
    return elementwise(Type, inputs, Type === Float32Array ? Number : Math.trunc);
  },

  ReduceSum([source, axes], { keepdims = 1, noop_with_empty_axes = 0 }) {
    const along = axes?.data.length ? [...axes.data] : noop_with_empty_axes ? [] : [...source.shape.keys()];
    return reduced(typeOf(source), source, along, keepdims, (run) => run.reduce((sum, x) => sum + x, 0));
  },
  ReduceMin: ([source], { axes = [...source.shape.keys()], keepdims = 1 }) =>
    reduced(typeOf(source), source, axes, keepdims, (run) => Math.min(...run)),
  ArgMax: ([source], { axis = 0, keepdims = 1, select_last_index = 0 }) =>
    reduced(Float64Array, source, [axis], keepdims, (run) =>
      select_last_index ? run.lastIndexOf(Math.max(...run)) : run.indexOf(Math.max(...run)),
    ),

  Shape([source], { start, end }) {
    const lengths = source.shape.slice(start, end);
    return { shape: [lengths.length], data: Float64Array.from(lengths) };
  },
  Reshape([source, wanted], { allowzero = 0 }) {
    const lengths = [...wanted.data].map((length, axis) =>
      length || allowzero ? length : source.shape[axis],
    );
    const shape = lengths.map((length) => (length === -1 ? source.data.length / -sizeOf(lengths) : length));
    if (sizeOf(shape) !== source.data.length) throw new RangeError("a new shape has another size");
    return { shape, data: source.data };
  },
  Transpose: ([source], { perm = [...source.shape.keys()].reverse() }) => transposed(source, perm),
  Expand: ([source, wanted]) => broadcast(source, commonShape([source.shape, [...wanted.data]])),

  Slice([source, starts, ends, axes, steps]) {
    const shape = [...source.shape];
    const strides = stridesOf(shape);
    let offset = 0;
    for (const index of starts.data.keys()) {
      const axis = within(axes?.data[index] ?? index, shape.length);
      const [length, step] = [shape[axis], steps?.data[index] ?? 1];
      /** @param {number} place @param {number} least */
      const clamped = (place, least) =>
        Math.min(Math.max(place < 0 ? place + length : place, least), step > 0 ? length : length - 1);
      const start = clamped(starts.data[index], 0);
      shape[axis] = Math.max(Math.ceil((clamped(ends.data[index], step > 0 ? 0 : -1) - start) / step), 0);
      offset += start * strides[axis];
      strides[axis] *= step;
    }
    return strided(source, shape, strides, offset);
  },

  Concat(parts, attributes) {
    const shape = [...parts[0].shape];
    const axis = within(attributes.axis, shape.length);
    shape[axis] = parts.reduce((length, part) => length + part.shape[axis], 0);
    const result = zeros(typeOf(parts[0]), shape);
    const rows = sizeOf(shape.slice(0, axis));
    for (let row = 0, filled = 0; row < rows; row++) {
      for (const { data } of parts) {
        const width = data.length / rows;
        for (let at = row * width; at < (row + 1) * width; at++) result.data[filled++] = data[at];
      }
    }
    return result;
  },

  Gather([source, places], attributes) {
    const axis = within(attributes.axis ?? 0, source.shape.length);
    const [before, after] = [source.shape.slice(0, axis), source.shape.slice(axis + 1)];
    const [rows, length, width] = [sizeOf(before), source.shape[axis], sizeOf(after)];
    const result = zeros(typeOf(source), [...before, ...places.shape, ...after]);
    for (let row = 0, filled = 0; row < rows; row++) {
      for (const place of places.data) {
        const from = (row * length + within(place, length)) * width;
        for (let at = from; at < from + width; at++) result.data[filled++] = source.data[at];
      }
    }
    return result;
  },

  ScatterElements([source, places, updates], attributes) {
    const along = within(attributes.axis ?? 0, source.shape.length);
    const [strides, stridesOfPlaces] = [stridesOf(source.shape), stridesOf(places.shape)];
    const data = source.data.slice();
    for (let at = 0; at < places.data.length; at++) {
      let target = 0;
      for (let axis = 0; axis < strides.length; axis++) {
        const own = Math.floor(at / stridesOfPlaces[axis]) % places.shape[axis];
        target += strides[axis] * within(axis === along ? places.data[at] : own, source.shape[axis]);
      }
      data[target] = updates.data[at];
    }
    return { shape: source.shape, data };
  },

  NonZero([{ shape, data }]) {
    const found = [...data.keys()].filter((at) => data[at] !== 0);
    const places = stridesOf(shape).flatMap((stride, axis) =>
      found.map((at) => Math.floor(at / stride) % shape[axis]),
    );
    return { shape: [shape.length, found.length], data: Float64Array.from(places) };
  },

  MatMul([a, b]) {
    const [rows, columns] = [a.shape.slice(-2, -1), b.shape.slice(1).slice(-1)]; // A vector has only its depth.
    const depth = a.shape[a.shape.length - 1];
    if (depth !== (b.shape.at(-2) ?? b.shape[0])) throw new RangeError("matrices do not fit");
    const [height, width] = [sizeOf(rows), sizeOf(columns)];
    const stack = commonShape([a.shape.slice(0, -2), b.shape.slice(0, -2)]);
    const left = broadcast(a, stack.concat(a.shape.slice(-2))).data;
    const right = broadcast(b, stack.concat(b.shape.slice(-2))).data;
    const result = zeros(typeOf(a), stack.concat(rows, columns));
    for (let row = 0; row * width < result.data.length; row++) {
      const matrix = right.subarray(Math.floor(row / height) * depth * width);
      multiplyRow(result.data, left, row, depth, width, matrix, false);
    }
    return result;
  },

  Gemm([a, b, bias], { alpha = 1, beta = 1, transA = 0, transB = 0 }) {
    const left = transA ? transposed(a, [1, 0]) : a;
    const [height, depth] = left.shape;
    if (depth !== b.shape[transB]) throw new RangeError("matrices do not fit");
    const width = b.shape[1 - transB];
    const product = zeros(typeOf(a), [height, width]);
    for (let row = 0; row < height; row++) {
      multiplyRow(product.data, left.data, row, depth, width, b.data, transB === 1);
    }
    return elementwise(typeOf(a), [product, bias ?? zeros(typeOf(a), [])], (x, y) => alpha * x + beta * y);
  },
};

/** @param {(a: number, b: number) => number} compute @returns {Operator} */
function arithmetic(compute) {
  return (inputs) => elementwise(typeOf(inputs[0]), inputs, compute);
}

/**
 * Fill one row of a product. Most features and activations are 0, and are passed over.
 * @param {Elements} product @param {Elements} left @param {number} row
 * @param {number} depth @param {number} width @param {Elements} right @param {boolean} isTransposed
 */
function multiplyRow(product, left, row, depth, width, right, isTransposed) {
  const across = isTransposed ? depth : 1;
  const down = isTransposed ? 1 : width;
  const factors = [];
  const places = [];
  for (let step = 0; step < depth; step++) {
    if (left[row * depth + step] === 0) continue;
    factors.push(left[row * depth + step]);
    places.push(step * down);
  }
  for (let column = 0; column < width; column++) {
    let sum = 0;
    for (let at = 0, first = column * across; at < places.length; at++)
      sum += factors[at] * right[first + places[at]];
    product[row * width + column] = sum;
  }
}
