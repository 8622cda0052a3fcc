// As much of the protobuf wire format as an ONNX file needs.

const [VARINT, FIXED_64, LENGTH_DELIMITED, FIXED_32] = [0, 1, 2, 5];
const TEXT = new TextDecoder();

/** A message's fields, by number. Damaged bytes throw a `RangeError`. */
export class Message {
  /** @type {Map<number, Uint8Array[]>} */
  #fields = new Map();

  /** @param {Uint8Array} bytes */
  constructor(bytes) {
    for (let at = 0; at < bytes.length;) {
      const [tag, afterTag] = varint(bytes, at);
      const [start, end] = extent(bytes, afterTag, tag % 8);
      if (!(start <= end && end <= bytes.length)) throw new RangeError("a field is cut short");
      const field = Math.floor(tag / 8);
      if (!this.#fields.has(field)) this.#fields.set(field, []);
      this.all(field).push(bytes.subarray(start, end));
      at = end;
    }
  }

  /** @param {number} field */
  all(field) {
    return this.#fields.get(field) ?? [];
  }

  /** @param {number} field */
  messages(field) {
    return this.all(field).map((bytes) => new Message(bytes));
  }

  /** @param {number} field */
  texts(field) {
    return this.all(field).map((bytes) => TEXT.decode(bytes));
  }

  /** @param {number} field */
  text(field) {
    return this.texts(field).at(-1) ?? "";
  }

  /** Packed or not. @param {number} field */
  integers(field) {
    const integers = [];
    for (const bytes of this.all(field)) {
      for (let at = 0, integer; at < bytes.length; integers.push(integer)) [integer, at] = varint(bytes, at);
    }
    return integers;
  }

  /** @param {number} field */
  integer(field) {
    return this.integers(field).at(-1) ?? 0;
  }

  /** The field's bytes, to read little-endian numbers from. @param {number} field */
  raw(field) {
    const bytes = this.all(field).at(-1) ?? new Uint8Array();
    return new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
  }
}

/** Where a value starts and ends. @param {Uint8Array} bytes @param {number} at @param {number} wireType */
function extent(bytes, at, wireType) {
  if (wireType === FIXED_32) return [at, at + 4];
  if (wireType === FIXED_64) return [at, at + 8];
  const [number, after] = varint(bytes, at);
  if (wireType === VARINT) return [at, after];
  if (wireType === LENGTH_DELIMITED) return [after, after + number];
  throw new RangeError("a field is of no known type");
}

/** A signed integer, and where it ends. @param {Uint8Array} bytes @param {number} start */
function varint(bytes, start) {
  let bits = 0n;
  for (let at = start; at < Math.min(start + 10, bytes.length); at++) {
    bits |= BigInt(bytes[at] & 127) << BigInt(7 * (at - start));
    if (bytes[at] < 128) return [Number(BigInt.asIntN(64, bits)), at + 1];
  }
  throw new RangeError("a number is cut short");
}
