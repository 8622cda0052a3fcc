// Tensors, and the few ways of walking them from which every operator is made.

/** @typedef {Float32Array | Float64Array | Uint8Array} Elements Floats, integers and booleans. */
/** @typedef {{ shape: number[], data: Elements }} Tensor In row-major order. */
/** @typedef {new (length: number) => Elements} Type */

export const [FLOAT, INT64, BOOL] = [1, 7, 9];

/** By ONNX's number for each. A double holds any index, and needs no BigInt. @type {Map<number, Type>} */
export const TYPES = new Map().set(FLOAT, Float32Array).set(INT64, Float64Array).set(BOOL, Uint8Array);

/** @param {Tensor} tensor */
export function typeOf(tensor) {
  return /** @type {Type} */ (tensor.data.constructor);
}

/** @param {Type} Type @param {number[]} shape @returns {Tensor} */
export function zeros(Type, shape) {
  return { shape, data: new Type(sizeOf(shape)) };
}

/** @param {number[]} shape */
export function sizeOf(shape) {
  return shape.reduce((size, length) => size * length, 1);
}

/** How far apart neighbours lie along each axis. @param {number[]} shape */
export function stridesOf(shape) {
  return shape.map((_, axis) => sizeOf(shape.slice(axis + 1)));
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
  let filled = 0;
  /** @param {number} axis @param {number} from */
  const copy = (axis, from) => {
    if (axis === shape.length) result.data[filled++] = source.data[from];
    else for (let step = 0; step < shape[axis]; step++) copy(axis + 1, from + step * strides[axis]);
  };
  copy(0, start);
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
  const common = new Array(Math.max(...shapes.map((shape) => shape.length))).fill(1);
  for (const shape of shapes) {
    for (const [index, length] of shape.entries()) {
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
  const [a, b = a, c = a] = operands.map((operand) => broadcast(operand, result.shape).data);
  for (let at = 0; at < a.length; at++) result.data[at] = compute(a[at], b[at], c[at]);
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
