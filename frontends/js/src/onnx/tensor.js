// Tensors, and the few ways of walking them from which every operator is made.

/** @typedef {Float32Array | Float64Array | Uint8Array} Elements Floats, integers and booleans. */
/** @typedef {{ shape: number[], data: Elements }} Tensor In row-major order. */
/** @typedef {{ new (buffer: ArrayBuffer, offset: number, length: number): Elements, BYTES_PER_ELEMENT: number }} Type */

export const [FLOAT, INT64, BOOL] = [1, 7, 9];

/** By ONNX's number for each. A double holds any index, and is far quicker than a BigInt. @type {Map<number, Type>} */
export const TYPES = new Map().set(FLOAT, Float32Array).set(INT64, Float64Array).set(BOOL, Uint8Array);

/** Its message names a part of a sound file that only a full runtime has. */
export class Lacking extends Error {}

// A move makes hundreds of small tensors, and a buffer for each would cost more than their arithmetic.
const SLAB_BYTES = 2 ** 17;
let [slab, slabUsed] = [new ArrayBuffer(0), 0];

/** @param {Tensor} tensor */
export function typeOf(tensor) {
  return /** @type {Type} */ (tensor.data.constructor);
}

/** @param {Type} Type @param {number[]} shape @returns {Tensor} */
export function zeros(Type, shape) {
  const size = sizeOf(shape);
  const bytes = 8 * Math.ceil((size * Type.BYTES_PER_ELEMENT) / 8);
  const fits = slabUsed + bytes <= slab.byteLength;
  if (!fits) [slab, slabUsed] = [new ArrayBuffer(Math.max(bytes, SLAB_BYTES)), 0];
  const data = new Type(slab, slabUsed, size);
  slabUsed += bytes;
  return { shape, data };
}

/** @param {number[]} shape */
export function sizeOf(shape) {
  let size = 1;
  for (let axis = 0; axis < shape.length; axis++) size *= shape[axis];
  return size;
}

/** How far apart neighbours lie along each axis. @param {number[]} shape */
export function stridesOf(shape) {
  const strides = shape.map(() => 1);
  for (let axis = shape.length - 1; axis > 0; axis--) strides[axis - 1] = strides[axis] * shape[axis];
  return strides;
}

/** A place among `length`, which counts from the end if it is negative. @param {number} place @param {number} length */
export function within(place, length) {
  if (!(place >= -length && place < length)) throw new RangeError(`${place} is no place among ${length}`);
  return place < 0 ? place + length : place;
}

/**
 * The elements that lie `strides` apart from `start`: a slice, a transposition or a broadcast.
 * @param {Tensor} source @param {number[]} shape @param {number[]} strides
 */
export function strided(source, shape, strides, start = 0) {
  const result = zeros(typeOf(source), shape);
  const width = shape.at(-1) ?? 1;
  const stride = strides.at(-1) ?? 0;
  const [{ data }, given] = [result, source.data];
  for (let row = 0, filled = 0; filled < data.length; row++) {
    let from = start;
    for (let axis = shape.length - 2, rest = row; axis >= 0; axis--) {
      from += (rest % shape[axis]) * strides[axis];
      rest = Math.floor(rest / shape[axis]);
    }
    for (let step = 0; step < width; step++) data[filled++] = given[from + step * stride];
  }
  return result;
}

/** @param {Tensor} source @param {number[]} order */
export function transposed(source, order) {
  const strides = stridesOf(source.shape);
  return strided(
    source,
    order.map((axis) => source.shape[axis]),
    order.map((axis) => strides[axis]),
  );
}

/** The shape to which all these broadcast. @param {number[][]} shapes */
export function commonShape(shapes) {
  const common = shapes.reduce((a, b) => (b.length > a.length ? b : a)).slice();
  for (const shape of shapes) {
    for (let index = 0; index < shape.length; index++) {
      const length = shape[index];
      const axis = index + common.length - shape.length;
      if (common[axis] === 1) common[axis] = length;
      else if (length !== 1 && length !== common[axis]) throw new RangeError("shapes do not broadcast");
    }
  }
  return common;
}

/** @param {Tensor} source @param {number[]} shape @returns {Tensor} */
export function broadcast(source, shape) {
  if (source.data.length === sizeOf(shape)) return { shape, data: source.data };
  if (source.data.length === 1)
    return { shape, data: zeros(typeOf(source), shape).data.fill(source.data[0]) };
  const padded = shape.map((_, axis) => source.shape[axis + source.shape.length - shape.length] ?? 1);
  const strides = stridesOf(padded).map((stride, axis) => (padded[axis] === 1 ? 0 : stride));
  return strided(source, shape, strides);
}

/**
 * @param {Type} Type
 * @param {Tensor[]} operands One to three.
 * @param {(a: number, b: number, c: number) => number} compute
 */
export function elementwise(Type, operands, compute) {
  const result = zeros(Type, commonShape(operands.map(({ shape }) => shape)));
  const { shape, data } = result;
  const a = broadcast(operands[0], shape).data;
  const b = operands.length > 1 ? broadcast(operands[1], shape).data : a;
  const c = operands.length > 2 ? broadcast(operands[2], shape).data : a;
  for (let at = 0; at < data.length; at++) data[at] = compute(a[at], b[at], c[at]);
  return result;
}

/**
 * One number for each run of elements along `axes`.
 * @param {Type} Type @param {Tensor} source @param {number[]} axes @param {number} keepsAxes
 * @param {(run: number[]) => number} summarize
 */
export function reduced(Type, source, axes, keepsAxes, summarize) {
  const gone = axes.map((axis) => within(axis, source.shape.length));
  const kept = [...source.shape.keys()].filter((axis) => !gone.includes(axis));
  const shape = source.shape.flatMap((length, axis) =>
    kept.includes(axis) ? [length] : keepsAxes ? [1] : [],
  );
  const runs = transposed(source, [...kept, ...gone]).data;
  const result = zeros(Type, shape);
  const run = new Array(sizeOf(gone.map((axis) => source.shape[axis])));
  for (let at = 0; at < result.data.length; at++) {
    for (let step = 0; step < run.length; step++) run[step] = runs[at * run.length + step];
    result.data[at] = summarize(run);
  }
  return result;
}
