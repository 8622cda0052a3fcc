// Readers that check a piece of JSON, and name the field at fault.

/** @template T @typedef {(value: unknown) => T} Reader */

export class FieldError extends RangeError {
  /** @param {string} field @param {string} problem */
  constructor(field, problem) {
    super(`${field}: ${problem}`);
    this.field = field;
    this.problem = problem;
  }
}

/** @param {number} least @param {number} most @returns {Reader<number>} */
export function wholeNumber(least, most) {
  return (value) => {
    if (typeof value === "number" && Number.isInteger(value) && least <= value && value <= most) return value;
    throw new RangeError(`must be a whole number from ${least} to ${most}`);
  };
}

/** @template {string | number} T @param {T[]} choices @returns {Reader<T>} */
export function oneOf(...choices) {
  return (value) => {
    const choice = choices.find((candidate) => candidate === value);
    if (choice !== undefined) return choice;
    throw new RangeError(`must be ${choices.join(" or ")}`);
  };
}

/** @template T @param {Reader<T>} read @returns {Reader<T | null>} */
export function optional(read) {
  return (value) => (value === undefined || value === null ? null : read(value));
}

/** Any value, for a later check. @param {unknown} value @returns {any} */
export function presentOrNull(value) {
  if (value === undefined) throw new RangeError("is required");
  return value;
}

/** @param {unknown} value */
export function present(value) {
  return presentOrNull(value ?? undefined);
}

/** @template T @param {Reader<T>} read @param {number} most @returns {Reader<T[]>} */
export function listOf(read, most) {
  return (value) => {
    if (!Array.isArray(value) || value.length > most)
      throw new RangeError(`must be a list of at most ${most} items`);
    return Array.from(value, (item, index) => readField(`[${index}]`, read, item));
  };
}

/**
 * Unknown keys are ignored.
 * @template {Record<string, Reader<unknown>>} Fields
 * @param {Fields} fields
 * @returns {Reader<{ [Key in keyof Fields]: ReturnType<Fields[Key]> }>}
 */
export function objectOf(fields) {
  return (value) => {
    if (!isObject(value)) throw new RangeError("must be an object");
    const entries = Object.entries(fields).map(([key, read]) => [key, readField(key, read, value[key])]);
    return Object.fromEntries(entries);
  };
}

/**
 * An option that is not known is refused, with the name that was meant if that can be told.
 * @template {object} T @param {T} options @param {string[]} known @param {Record<string, string>} synonyms
 */
export function checkedOptions(options, known, synonyms) {
  if (!isObject(options)) throw new RangeError(`the options must be an object, not ${shown(options)}`);
  const unknown = Object.keys(options).find((key) => !known.includes(key));
  if (unknown === undefined) return options;
  const names = [...known.map((name) => [name, name]), ...Object.entries(synonyms)];
  const meant = names.find(([name]) => squashed(unknown).includes(name))?.[1];
  const help = meant ? `write ${meant}` : `the options are ${known.join(", ")}`;
  throw new RangeError(`unknown option ${shown(unknown)}; ${help}`);
}

/** `houseRules` and `House-Rules` alike as `houserules`. @param {string} key */
export function squashed(key) {
  return key
    .slice(0, 100)
    .toLowerCase()
    .replace(/[^\p{L}\p{N}]/gu, "");
}

/** @template T @param {string} field @param {Reader<T>} read @param {unknown} value */
export function readField(field, read, value) {
  try {
    return read(value);
  } catch (error) {
    if (error instanceof FieldError) {
      throw new FieldError(field + (error.field.startsWith("[") ? "" : ".") + error.field, error.problem);
    }
    if (error instanceof RangeError)
      throw new FieldError(field, value === undefined ? "is required" : error.message);
    throw error;
  }
}

/** A `RangeError` from `work` gets `what` before its message. @template T @param {string} what @param {() => T} work */
export function refusing(what, work) {
  try {
    return work();
  } catch (error) {
    throw error instanceof RangeError ? new RangeError(`${what}: ${error.message}`) : error;
  }
}

/** @param {unknown} value @returns {value is Record<string, unknown>} */
export function isObject(value) {
  return typeof value === "object" && value !== null && !(Symbol.iterator in value);
}

/** A value, short enough for a message of one line. @param {unknown} value */
export function shown(value) {
  if (typeof value === "string") return `'${JSON.stringify(value.slice(0, 30)).slice(1, -1)}'`;
  return Object(value) !== value ? String(value) : Array.isArray(value) ? "a list" : "an object";
}
