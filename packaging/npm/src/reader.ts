// Takes flat values in order. Generated code calls it, and bitflect/client.h has the layout.

const utf8 = new TextDecoder("utf-8", { fatal: true, ignoreBOM: true });

export class Reader {
  /** The index of the next value. */
  next = 0;
  private buffer: ArrayBufferLike = new ArrayBuffer(0);
  private halves: Int32Array = new Int32Array(0);
  private reals: Float64Array = new Float64Array(0);
  private wholes: BigInt64Array = new BigInt64Array(0);

  static of(values: BigInt64Array): Reader {
    return new Reader().at(values.buffer, 0);
  }

  at(buffer: ArrayBufferLike, pointer: number): this {
    if (buffer !== this.buffer) {
      this.buffer = buffer;
      this.halves = new Int32Array(buffer);
      this.reals = new Float64Array(buffer);
      this.wholes = new BigInt64Array(buffer);
    }
    this.next = pointer >>> 3;
    return this;
  }

  bool(): boolean {
    return this.halves[2 * this.next++] !== 0;
  }

  /** For a number of 32 bits, with or without a sign. */
  whole(): number {
    const at = 2 * this.next++;
    const low = this.halves[at] ?? 0;
    return low >= 0 || this.halves[at + 1] !== 0 ? low : low >>> 0;
  }

  int64(): bigint {
    return this.wholes[this.next++] ?? 0n;
  }

  uint64(): bigint {
    return BigInt.asUintN(64, this.int64());
  }

  real(): number {
    return this.reals[this.next++] ?? 0;
  }

  /** A C++ string may hold any bytes. If they are not UTF-8, each from 0x80 on becomes 0xdc00 more. */
  text8(): string {
    const bytes = new Uint8Array(this.buffer, ...this.passUnits(1));
    if (bytes.length === 0) return "";
    try {
      return utf8.decode(bytes);
    } catch {
      return Array.from(bytes, (byte) => String.fromCharCode(byte < 0x80 ? byte : 0xdc00 + byte)).join("");
    }
  }

  text16(): string {
    return Array.from(new Uint16Array(this.buffer, ...this.passUnits(2)), (unit) => String.fromCharCode(unit)).join("");
  }

  text32(): string {
    const units = new Uint32Array(this.buffer, ...this.passUnits(4));
    return Array.from(units, (unit) => String.fromCodePoint(unit <= 0x10ffff ? unit : 0xfffd)).join("");
  }

  list<Item>(count: number, readItem: () => Item): Item[] {
    const items: Item[] = [];
    for (let i = 0; i < count; i++) items.push(readItem());
    return items;
  }

  choice<Value>(readAlternative: (() => Value)[]): Value {
    const read = readAlternative[this.whole()];
    if (read === undefined) throw new Error("the generated code does not match its schema; generate it again");
    return read();
  }

  /** Gives the offset and the count of a string's code units. */
  private passUnits(bytesEach: number): [number, number] {
    const count = this.whole();
    const offset = 8 * this.next;
    this.next += Math.ceil((count * bytesEach) / 8);
    return [offset, count];
  }
}
