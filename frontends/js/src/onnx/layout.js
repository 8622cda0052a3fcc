// Operators that shape, cut, join and index tensors.

import {
  broadcast,
  commonShape,
  sizeOf,
  strided,
  stridesOf,
  transposed,
  typeOf,
  within,
  zeros,
} from "./tensor.js";

/** @import { Operator } from "./operators.js" */
/** @import { Tensor } from "./tensor.js" */

/** How `ScatterElements` joins an update to what is there. @type {Record<string, (old: number, update: number) => number>} */
const JOINS = {
  none: (_, update) => update,
  add: (old, update) => old + update,
  mul: (old, update) => old * update,
  min: Math.min,
  max: Math.max,
};

/** @type {Record<string, Operator>} */
export const LAYOUT = {
  Identity: ([source]) => source,
  ConstantOfShape: ([wanted], { value = zeros(Float32Array, [1]) }) => broadcast(value, [...wanted.data]),
  Range([start, limit, step]) {
    const [first, stride] = [start.data[0], step.data[0]];
    const { shape, data } = zeros(typeOf(start), [Math.max(Math.ceil((limit.data[0] - first) / stride), 0)]);
    return { shape, data: data.map((_, at) => first + at * stride) };
  },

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
  Squeeze([{ shape, data }, axes]) {
    const gone = [...(axes?.data ?? [])].map((axis) => within(axis, shape.length));
    return { shape: shape.filter((length, axis) => (axes ? !gone.includes(axis) : length !== 1)), data };
  },
  Unsqueeze([source, axes]) {
    const shape = [...source.shape];
    const added = [...axes.data].map((axis) => within(axis, shape.length + axes.data.length));
    for (const axis of added.sort((a, b) => a - b)) shape.splice(axis, 0, 1);
    return { shape, data: source.data };
  },
  Transpose: ([source], { perm = [...source.shape.keys()].reverse() }) => transposed(source, perm),
  Expand: ([source, wanted]) => broadcast(source, commonShape([source.shape, [...wanted.data]])),
  Tile([source, times]) {
    // Before each axis goes another, along which nothing changes.
    const paired = source.shape.flatMap((length, axis) => [times.data[axis], length]);
    const strides = stridesOf(source.shape).flatMap((stride) => [0, stride]);
    const shape = source.shape.map((length, axis) => times.data[axis] * length);
    return { shape, data: strided(source, paired, strides).data };
  },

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

  Split([source, given], attributes) {
    const axis = within(attributes.axis ?? 0, source.shape.length);
    const [length, strides] = [source.shape[axis], stridesOf(source.shape)];
    const lengths = given ? [...given.data] : evenParts(length, attributes.outputs);
    let start = 0;
    return lengths.map((part) => {
      const piece = strided(source, withLength(source.shape, axis, part), strides, start * strides[axis]);
      start += part;
      return piece;
    });
  },

  Concat: (parts, { axis }) => joined(parts, within(axis, parts[0].shape.length)),

  Pad([source, pads, filler, axes]) {
    const value = filler ?? zeros(typeOf(source), []);
    return [...(axes?.data ?? source.shape.keys())].reduce((tensor, given, index) => {
      const axis = within(given, source.shape.length);
      const [before, after] = [pads.data[index], pads.data[index + pads.data.length / 2]];
      const margin = (/** @type {number} */ pad) =>
        broadcast(value, withLength(tensor.shape, axis, Math.max(pad, 0)));
      // A negative pad cuts instead.
      const kept = withLength(
        tensor.shape,
        axis,
        tensor.shape[axis] + Math.min(before, 0) + Math.min(after, 0),
      );
      const strides = stridesOf(tensor.shape);
      const middle = strided(tensor, kept, strides, Math.max(-before, 0) * strides[axis]);
      return joined([margin(before), middle, margin(after)], axis);
    }, source);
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

  GatherElements([source, places], { axis = 0 }) {
    const result = zeros(typeOf(source), places.shape);
    for (const [at, from] of positions(source.shape, places, axis).entries())
      result.data[at] = source.data[from];
    return result;
  },

  ScatterElements([source, places, updates], { axis = 0, reduction = "none" }) {
    const data = source.data.slice();
    const join = JOINS[data instanceof Uint8Array && reduction === "add" ? "max" : reduction]; // True and true.
    for (const [at, target] of positions(source.shape, places, axis).entries()) {
      data[target] = join(data[target], updates.data[at]);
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
};

/** @param {Tensor[]} parts @param {number} axis */
function joined(parts, axis) {
  const length = parts.reduce((total, part) => total + part.shape[axis], 0);
  const result = zeros(typeOf(parts[0]), withLength(parts[0].shape, axis, length));
  const rows = sizeOf(result.shape.slice(0, axis));
  for (let row = 0, filled = 0; row < rows; row++) {
    for (const { data } of parts) {
      const width = data.length / rows;
      for (let at = row * width; at < (row + 1) * width; at++) result.data[filled++] = data[at];
    }
  }
  return result;
}

/**
 * Where each of `places` points in a tensor of this shape: to its value along `axis`, and to its own position
 * along the others.
 * @param {number[]} shape @param {Tensor} places @param {number} axis
 */
function positions(shape, places, axis) {
  const along = within(axis, shape.length);
  const [strides, stridesOfPlaces] = [stridesOf(shape), stridesOf(places.shape)];
  const found = [];
  for (let at = 0; at < places.data.length; at++) {
    let position = 0;
    for (let axis = 0; axis < strides.length; axis++) {
      const own = Math.floor(at / stridesOfPlaces[axis]) % places.shape[axis];
      position += strides[axis] * within(axis === along ? places.data[at] : own, shape[axis]);
    }
    found.push(position);
  }
  return found;
}

/** @param {number[]} shape @param {number} axis @param {number} length */
function withLength(shape, axis, length) {
  return shape.map((own, index) => (index === axis ? length : own));
}

/** The last may be shorter. @param {number} length @param {number} parts */
function evenParts(length, parts) {
  const most = Math.ceil(length / parts);
  return Array.from({ length: parts }, (_, part) => Math.min(most, length - part * most));
}
