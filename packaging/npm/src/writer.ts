// Gathers flat values, and checks what JavaScript's types leave open. Generated code calls it.
import { BitflectError } from "./library.js";

const utf8 = new TextEncoder();

function refuse(member: string, needed: string, given: unknown): never {
  const shown = typeof given === "string" ? JSON.stringify(given.slice(0, 24)) : String(given);
  throw new BitflectError("invalid_value", `${member}: ${needed} is needed, not ${shown}`);
}

function arrayOf<Item>(items: Iterable<Item>, member: string): Item[] {
  if (!(Symbol.iterator in Object(items))) refuse(member, "an array, a Set or a Map", items);
  return [...items];
}

function refuseWithout(member: string, has: string, name: string): never {
  throw new BitflectError("invalid_value", `${member}: it has ${has}, so it needs userCode.${name} to be encoded`);
}

export class Writer {
  private view = new DataView(new ArrayBuffer(256));
  private size = 0;
  private answers: number[] = [];

  clear(): void {
    this.size = 0;
    this.answers = [];
  }

  /** The bytes have `count` values, and then the answers of the predicates. */
  finish(): { bytes: Uint8Array; count: number; answerCount: number } {
    const at = this.add(this.answers.length);
    this.bytes().set(this.answers, at);
    return { bytes: this.bytes(), count: at / 8, answerCount: this.answers.length };
  }

  /** Asks the user's function whether a member of `owner` is to be sent. */
  ask<Owner>(owner: Owner, member: string, name: string, shouldSend?: (owner: Owner) => boolean): void {
    if (shouldSend === undefined) refuseWithout(member, "a C++ predicate", name);
    this.answers.push(shouldSend(owner) ? 1 : 0);
  }

  /** Puts the entries of a set or a map in the order of the user's function. */
  sorted<Item, Key>(
    items: Iterable<Item>,
    keyOf: (item: Item) => Key,
    repeats: boolean,
    member: string,
    name: string,
    compare?: (a: Key, b: Key) => number,
  ): Item[] {
    if (compare === undefined) refuseWithout(member, "keys that your C++ sorts", name);
    const order = (a: Item, b: Item) => compare(keyOf(a), keyOf(b));
    const all = arrayOf(items, member).sort(order);
    if (!repeats && all.some((item, i) => i !== 0 && order(all[i - 1] as Item, item) === 0)) {
      throw new BitflectError("invalid_value", `${member}: userCode.${name} takes two of its keys for the same`);
    }
    return all;
  }

  bool(value: boolean, member: string): void {
    if (typeof value !== "boolean") refuse(member, "true or false", value);
    this.count(value ? 1 : 0);
  }

  whole(value: number, member: string): void {
    if (!Number.isSafeInteger(value)) refuse(member, "a whole number", value);
    this.count(value);
  }

  int64(value: bigint, member: string): void {
    if (typeof value !== "bigint" || BigInt.asIntN(64, value) !== value) refuse(member, "a bigint of 64 bits", value);
    const at = this.add(8);
    this.view.setBigInt64(at, value, true);
  }

  uint64(value: bigint, member: string): void {
    if (typeof value !== "bigint" || BigInt.asUintN(64, value) !== value) {
      refuse(member, "a bigint of 64 bits that is not negative", value);
    }
    this.int64(BigInt.asIntN(64, value), member);
  }

  real(value: number, member: string): void {
    if (typeof value !== "number") refuse(member, "a number", value);
    const at = this.add(8);
    this.view.setFloat64(at, value, true);
  }

  /** It takes back what `Reader.text8` makes of bytes that are not UTF-8. */
  text8(text: string, member: string): void {
    if (typeof text !== "string") refuse(member, "a string", text);
    if (!/\p{Surrogate}/u.test(text)) {
      this.units(utf8.encode(text));
    } else if (/^[\p{ASCII}\udc80-\udcff]*$/u.test(text)) {
      this.units(Uint8Array.from(text, (unit) => unit.charCodeAt(0) & 0xff));
    } else {
      refuse(member, "a string without half of a surrogate pair", text);
    }
  }

  text16(text: string, member: string): void {
    if (typeof text !== "string") refuse(member, "a string", text);
    this.units(Uint16Array.from(text.split(""), (unit) => unit.charCodeAt(0)));
  }

  text32(text: string, member: string): void {
    if (typeof text !== "string") refuse(member, "a string", text);
    this.units(Uint32Array.from(text, (point) => point.codePointAt(0) ?? 0));
  }

  optional<Value>(value: Value | null | undefined, write: (value: Value) => void): void {
    const isPresent = value !== null && value !== undefined;
    this.count(isPresent ? 1 : 0);
    if (isPresent) write(value);
  }

  list<Item>(items: Iterable<Item>, member: string, write: (item: Item) => void): void {
    const all = arrayOf(items, member);
    this.count(all.length);
    for (const item of all) write(item);
  }

  array<Item>(items: Item[], size: number, member: string, write: (item: Item) => void): void {
    if (!Array.isArray(items)) refuse(member, "an array", items);
    if (items.length !== size) refuse(member, `a length of ${String(size)}`, items.length);
    for (const item of items) write(item);
  }

  choice<Value extends { type: number }>(value: Value, member: string, write: (value: Value) => void): void {
    this.whole(value.type, member);
    write(value);
  }

  unknownMessage(message: { type: unknown }): never {
    refuse("type", "the name of a message of the set", message.type);
  }

  private bytes(): Uint8Array {
    return new Uint8Array(this.view.buffer, 0, this.size);
  }

  private count(value: number): void {
    const at = this.add(8);
    this.view.setUint32(at, value >>> 0, true);
    this.view.setInt32(at + 4, Math.floor(value / 2 ** 32), true);
  }

  private units(units: Uint8Array | Uint16Array | Uint32Array): void {
    this.count(units.length);
    const at = this.add(8 * Math.ceil(units.byteLength / 8));
    new Uint8Array(this.view.buffer).set(new Uint8Array(units.buffer, units.byteOffset, units.byteLength), at);
  }

  /** Gives the offset of so many more bytes. It may replace `view`. */
  private add(bytes: number): number {
    if (this.size + bytes > this.view.byteLength) {
      const larger = new Uint8Array(2 * (this.size + bytes));
      larger.set(this.bytes());
      this.view = new DataView(larger.buffer);
    }
    this.size += bytes;
    return this.size - bytes;
  }
}
