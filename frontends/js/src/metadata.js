// An ONNX file's metadata. onnxruntime-web does not expose it, so this reads that one field of the protobuf.

const METADATA_PROPS = 14; // In ModelProto; each is an entry with these two fields:
const [KEY, VALUE] = [1, 2];
const LENGTH_DELIMITED = 2;

/** @param {Uint8Array} model A file that the runtime has opened, and so a sound protobuf. */
export function metadataOf(model) {
  const text = new TextDecoder();
  const entries = fieldsOf(model)
    .filter(([field]) => field === METADATA_PROPS)
    .map(([, entry]) => new Map(fieldsOf(entry)));
  return new Map(entries.map((entry) => [text.decode(entry.get(KEY)), text.decode(entry.get(VALUE))]));
}

/** The strings and nested messages in `message`, with their field numbers. @param {Uint8Array} message */
function fieldsOf(message) {
  let at = 0;
  const varint = () => {
    for (let value = 0, scale = 1; ; scale *= 128) {
      const byte = message[at++];
      value += (byte & 127) * scale;
      if (!(byte & 128)) return value;
    }
  };
  /** @type {[number, Uint8Array][]} */
  const fields = [];
  while (at < message.length) {
    const tag = varint();
    const number = varint(); // The other fields of these messages are all integers.
    if ((tag & 7) === LENGTH_DELIMITED) fields.push([tag >> 3, message.subarray(at, (at += number))]);
  }
  return fields;
}
