// Operators that compute element by element, or sum up along axes.

import { elementwise, reduced, typeOf, TYPES } from "./tensor.js";

/** @import { Operator } from "./operators.js" */
/** @import { Type } from "./tensor.js" */

/** @type {Record<string, Operator>} */
export const ARITHMETIC = {
  Add: arithmetic((a, b) => a + b),
  Sub: arithmetic((a, b) => a - b),
  Mul: arithmetic((a, b) => a * b),
  Div: arithmetic((a, b) => a / b),
  Pow: arithmetic((a, b) => a ** b),
  Neg: arithmetic((x) => -x),
  Abs: arithmetic((x) => Math.abs(x)),
  Sqrt: arithmetic((x) => Math.sqrt(x)),
  Reciprocal: arithmetic((x) => 1 / x),
  Exp: arithmetic((x) => Math.exp(x)),
  Log: arithmetic((x) => Math.log(x)),
  Min: (inputs) => inputs.reduce((a, b) => elementwise(typeOf(a), [a, b], (x, y) => Math.min(x, y))),
  Max: (inputs) => inputs.reduce((a, b) => elementwise(typeOf(a), [a, b], (x, y) => Math.max(x, y))),
  Clip([source, least, most]) {
    const [floor, ceiling] = [least?.data[0] ?? -Infinity, most?.data[0] ?? Infinity];
    return elementwise(typeOf(source), [source], (x) => Math.min(Math.max(x, floor), ceiling));
  },

  Relu: arithmetic((x) => Math.max(x, 0)),
  Sigmoid: arithmetic((x) => 1 / (1 + Math.exp(-x))),
  Tanh: arithmetic((x) => Math.tanh(x)),
  Erf: arithmetic(erf),
  LeakyRelu: (inputs, { alpha = 0.01 }) => elementwise(Float32Array, inputs, (x) => (x < 0 ? alpha * x : x)),
  Elu: (inputs, { alpha = 1 }) =>
    elementwise(Float32Array, inputs, (x) => (x < 0 ? alpha * Math.expm1(x) : x)),

  Less: logic((a, b) => Number(a < b)),
  LessOrEqual: logic((a, b) => Number(a <= b)),
  Greater: logic((a, b) => Number(a > b)),
  GreaterOrEqual: logic((a, b) => Number(a >= b)),
  Equal: logic((a, b) => Number(a === b)),
  IsNaN: logic((x) => Number(Number.isNaN(x))),
  Not: logic((x) => 1 - x),
  And: logic((a, b) => a & b),
  Or: logic((a, b) => a | b),
  Where: (inputs) => elementwise(typeOf(inputs[1]), inputs, (holds, a, b) => (holds ? a : b)),
  Cast(inputs, { to }) {
    const Type = /** @type {Type} */ (TYPES.get(to));
    return elementwise(Type, inputs, Type === Uint8Array ? (x) => Number(x !== 0) : Number);
  },

  ReduceSum: reduction(sum),
  ReduceMean: reduction((run) => sum(run) / run.length),
  ReduceMin: reduction((run) => run.reduce((a, b) => Math.min(a, b), Infinity)),
  ReduceMax: reduction((run) => run.reduce((a, b) => Math.max(a, b), -Infinity)),
  ArgMax: ([source], { axis = 0, keepdims = 1, select_last_index = 0 }) =>
    reduced(Float64Array, source, [axis], keepdims, (run) =>
      select_last_index ? run.lastIndexOf(Math.max(...run)) : run.indexOf(Math.max(...run)),
    ),
};

/** @param {(a: number, b: number) => number} compute @returns {Operator} */
function arithmetic(compute) {
  return (inputs) => elementwise(typeOf(inputs[0]), inputs, compute);
}

/** @param {(a: number, b: number) => number} holds @returns {Operator} */
function logic(holds) {
  return (inputs) => elementwise(Uint8Array, inputs, holds);
}

/** The axes are an attribute or an input, by opset. @param {(run: number[]) => number} summarize @returns {Operator} */
function reduction(summarize) {
  return ([source, given], { axes = [...(given?.data ?? [])], keepdims = 1, noop_with_empty_axes = 0 }) => {
    const along = axes.length || noop_with_empty_axes ? axes : [...source.shape.keys()];
    return reduced(typeOf(source), source, along, keepdims, summarize);
  };
}

/** @param {number[]} run */
function sum(run) {
  return run.reduce((total, x) => total + x, 0);
}

/** For GELU. Abramowitz and Stegun's formula 7.1.26 is as exact as a float. @param {number} x */
function erf(x) {
  const t = 1 / (1 + 0.3275911 * Math.abs(x));
  const tail =
    t * (0.254829592 + t * (-0.284496736 + t * (1.421413741 + t * (-1.453152027 + t * 1.061405429))));
  return Math.sign(x) * (1 - tail * Math.exp(-x * x));
}
