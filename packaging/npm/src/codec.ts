// Decodes and encodes the whole messages of one schema.
import { type Bytes, library, limitArguments, type Limits, viewOf } from "./library.js";
import { Reader } from "./reader.js";
import { Writer } from "./writer.js";

export class Codec<Value> {
  private readonly reader = new Reader();
  private spareWriter: Writer | undefined;
  private coder = 0;

  constructor(
    private readonly schema: Uint8Array,
    private readonly read: (reader: Reader) => Value,
    private readonly write: (writer: Writer, value: Value) => void,
  ) {}

  decode(packet: Bytes, limits: Limits = {}): Value {
    const { c, result, error } = library;
    const coder = this.open();
    const bytes = viewOf(packet);
    c.bitflect_coder_set_limits(coder, ...limitArguments(limits));
    const values = c.bitflect_coder_decode(coder, library.copyIn(bytes), bytes.length, result, error);
    if (values === 0) throw library.lastError();
    return this.read(this.reader.at(library.bytes.buffer, values));
  }

  encode(value: Value): Uint8Array<ArrayBuffer> {
    const { c, result, error } = library;
    const coder = this.open();
    // A function of the user's may encode another message while this one is being written.
    const writer = this.spareWriter ?? new Writer();
    this.spareWriter = undefined;
    writer.clear();
    this.write(writer, value);
    this.spareWriter = writer;
    const { bytes, count, answerCount } = writer.finish();
    const start = library.copyIn(bytes);
    const packet =
      c.bitflect_coder_encode_with_answers(coder, start, count, start + 8 * count, answerCount, result, error) >>> 0;
    if (packet === 0) throw library.lastError();
    return library.bytes.slice(packet, packet + library.word(result));
  }

  /** A schema that is never used is never loaded. */
  private open(): number {
    this.coder ||= library.withSchema(this.schema, (schema) => library.c.bitflect_coder_open(schema, library.error));
    return this.coder;
  }
}
