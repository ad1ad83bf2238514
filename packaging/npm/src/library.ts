// The functions of bitflect/client.h, and the memory that they share with JavaScript. Pointers are offsets into it.

/** What a socket or a file gives. */
export type Bytes = ArrayBuffer | ArrayBufferView;

/** The C++ `limits`. One that is left out has its default. */
export interface Limits {
  maxDecodedBytes?: number;
  maxDepth?: number;
}

/** Any deeper value could overflow the stack, after which no call would work. */
const mostDepth = 256;

/** As the C functions take them. */
export function limitArguments({ maxDecodedBytes = 0, maxDepth = 0 }: Limits): [number, number] {
  if (!(maxDepth >= 0 && maxDepth <= mostDepth)) throw new RangeError(`maxDepth can be at most ${String(mostDepth)}`);
  if (!(maxDecodedBytes >= 0)) throw new RangeError("maxDecodedBytes must be a number of bytes");
  return [Math.min(maxDecodedBytes, 2 ** 32 - 1), maxDepth];
}

const codes = [
  "none", "buffer_too_small", "truncated", "trailing_data", "over_limit", "out_of_range", "invalid_value", "stray_bits",
  "not_canonical", "too_deep", "too_large", "rejected", "unknown_type", "other_schema", "out_of_date",
] as const;

/** The names of the C++ `errc`. */
export type ErrorCode = (typeof codes)[number];

/** Its message names the member and the cause. */
export class BitflectError extends Error {
  override readonly name = "BitflectError";

  constructor(readonly code: ErrorCode, message: string) {
    super(message);
  }
}

export interface Exports {
  memory: WebAssembly.Memory;
  _initialize(): void;
  malloc(size: number): number;
  free(pointer: number): void;
  bitflect_schema_open(bytes: number, size: number, error: number): number;
  bitflect_schema_close(schema: number): void;
  bitflect_receiver_open(schema: number, model: number, size: number, error: number): number;
  bitflect_receiver_close(receiver: number): void;
  bitflect_receiver_set_limits(receiver: number, maxDecodedBytes: number, maxDepth: number): void;
  bitflect_receiver_read(receiver: number, packet: number, size: number, error: number): number;
  bitflect_receiver_ack(receiver: number, buffer: number, size: number): number;
  bitflect_receiver_ack_values(receiver: number, values: number): void;
  bitflect_receiver_json(receiver: number): number;
  bitflect_receiver_changes(receiver: number): number;
  bitflect_receiver_time_of(receiver: number, map: number, id: number, time: number): number;
  bitflect_coder_open(schema: number, error: number): number;
  bitflect_coder_set_limits(coder: number, maxDecodedBytes: number, maxDepth: number): void;
  bitflect_coder_decode(coder: number, packet: number, size: number, count: number, error: number): number;
  bitflect_coder_encode_with_answers(
    coder: number, values: number, count: number, answers: number, answerCount: number, size: number, error: number,
  ): number;
}

const errorBytes = 512;
const resultBytes = 32;

export function viewOf(bytes: Bytes): Uint8Array {
  if (bytes instanceof Uint8Array) return bytes;
  if (ArrayBuffer.isView(bytes)) return new Uint8Array(bytes.buffer, bytes.byteOffset, bytes.byteLength);
  // Anything else would pass for an empty packet.
  if (typeof bytes.byteLength !== "number") {
    throw new TypeError('bitflect needs an ArrayBuffer or a view of one; set a WebSocket\'s binaryType to "arraybuffer"');
  }
  return new Uint8Array(bytes);
}

export class Library {
  /** Room for a `bitflect_error`, and for what a function gives through a pointer. */
  readonly error: number;
  readonly result: number;
  private input = 0;
  private inputSize = 0;
  private byteView = new Uint8Array(0);
  private wordView = new Uint32Array(0);

  constructor(readonly c: Exports) {
    c._initialize();
    this.error = c.malloc(errorBytes) >>> 0;
    this.result = c.malloc(resultBytes) >>> 0;
  }

  /** Any call may make the memory grow, which empties the earlier views. */
  get bytes(): Uint8Array {
    return this.byteView.length !== 0 ? this.byteView : (this.byteView = new Uint8Array(this.c.memory.buffer));
  }

  get words(): Uint32Array {
    return this.wordView.length !== 0 ? this.wordView : (this.wordView = new Uint32Array(this.c.memory.buffer));
  }

  word(pointer: number): number {
    return this.words[pointer >>> 2] ?? 0;
  }

  /** Gives a pointer to a copy, which lasts until the next one is made. */
  copyIn(bytes: Uint8Array): number {
    if (bytes.length >= this.inputSize) {
      this.c.free(this.input);
      this.input = this.c.malloc(2 * bytes.length + 1024) >>> 0;
      this.inputSize = this.input !== 0 ? 2 * bytes.length + 1024 : 0;
      if (this.input === 0) throw new BitflectError("too_large", "there is not enough memory");
    }
    this.bytes.set(bytes, this.input);
    return this.input;
  }

  text(pointer: number): string {
    return new TextDecoder().decode(this.bytes.subarray(pointer >>> 0, this.bytes.indexOf(0, pointer >>> 0)));
  }

  lastError(): BitflectError {
    return new BitflectError(codes[this.word(this.error)] ?? "invalid_value", this.text(this.error + 4));
  }

  /** Gives what `open` makes of a compact schema, and throws if either fails. */
  withSchema(compact: Uint8Array, open: (schema: number) => number): number {
    const schema = this.c.bitflect_schema_open(this.copyIn(compact), compact.length, this.error);
    const opened = schema !== 0 ? open(schema) : 0;
    this.c.bitflect_schema_close(schema);
    if (opened === 0) throw this.lastError();
    return opened;
  }
}

/** The C library's start-up code asks for these. bitflect does no input or output, so each says that it is not supported. */
export const imports: WebAssembly.Imports = {
  wasi_snapshot_preview1: new Proxy({}, { get: () => () => 52 }),
};

export let library: Library;

export function start(instance: WebAssembly.Instance): void {
  library = new Library(instance.exports as unknown as Exports);
}
