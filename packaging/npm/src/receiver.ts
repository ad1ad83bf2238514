// What the receivers of all worlds share.
import { globals, time, type UntypedMap } from "./entity_map.js";
import { type BitflectError, type Bytes, library, limitArguments, type Limits, viewOf } from "./library.js";
import { Reader } from "./reader.js";

/** The C++ `snapshot_ack`. */
export interface SnapshotAck {
  sequence: number;
  missed: bigint;
  check: number;
}

/** What generated code tells a receiver about its world. */
export interface WorldParts<World, Maps> {
  schema: Uint8Array;
  model: Bytes | undefined;
  world: World;
  /** In the order of the world's members. */
  maps: Maps;
  readWorld: (reader: Reader) => World;
  readTime?: (reader: Reader, world: World) => void;
}

const eventWords = 7;
const maxAckBytes = 16;

const unreachable = new FinalizationRegistry<number>((receiver) => {
  library.c.bitflect_receiver_close(receiver);
});

export class Receiver<World extends object, Maps extends object> {
  /** The newest world. It and its maps stay the same objects. */
  readonly world: World;
  /** The world's maps, with their events and `timeOf`. */
  readonly maps: Maps;

  readonly #parts: WorldParts<World, Maps>;
  readonly #numbered: UntypedMap[];
  readonly #reader = new Reader();
  readonly #changes: number;
  #receiver: number;

  constructor(parts: WorldParts<World, Maps>) {
    const { c, error } = library;
    const model = parts.model ? viewOf(parts.model) : undefined;
    this.#receiver = library.withSchema(parts.schema, (schema) =>
      c.bitflect_receiver_open(schema, model !== undefined ? library.copyIn(model) : 0, model?.length ?? 0, error));
    unreachable.register(this, this.#receiver, this);
    this.#changes = c.bitflect_receiver_changes(this.#receiver);
    this.#parts = parts;
    this.maps = parts.maps;
    this.world = Object.assign(parts.world, parts.maps);
    this.#numbered = Object.values(parts.maps) as UntypedMap[];
    this.#numbered.forEach((map, number) => (map.findTime = (id) => this.#findTime(number, id)));
  }

  /**
   * Takes one whole packet, and then calls the maps' handlers. After a failure it gives the error, and the world is as it
   * was. A late or repeated packet gives `out_of_date`. If a handler throws, the next call starts with the events that
   * were left.
   */
  read(packet: Bytes): BitflectError | undefined {
    this.#announce();
    const bytes = viewOf(packet);
    if (library.c.bitflect_receiver_read(this.#open(), library.copyIn(bytes), bytes.length, library.error) !== 0) {
      return library.lastError();
    }
    this.#apply();
    this.#announce();
    return undefined;
  }

  /** Send it to the server in any message, as often as you like. */
  ack(): SnapshotAck {
    library.c.bitflect_receiver_ack_values(this.#open(), library.result);
    const reader = this.#reader.at(library.bytes.buffer, library.result);
    return { sequence: reader.whole(), missed: reader.uint64(), check: reader.whole() };
  }

  /** The same as a message of its own. */
  ackBytes(): Uint8Array<ArrayBuffer> {
    const size = library.c.bitflect_receiver_ack(this.#open(), library.result, maxAckBytes);
    return library.bytes.slice(library.result, library.result + size);
  }

  setLimits(limits: Limits): void {
    library.c.bitflect_receiver_set_limits(this.#open(), ...limitArguments(limits));
  }

  /** The world, as the tool prints it. */
  json(): string {
    return library.text(library.c.bitflect_receiver_json(this.#open()));
  }

  /** Frees its memory now, and not when the garbage collector gets to it. */
  close(): void {
    unreachable.unregister(this);
    library.c.bitflect_receiver_close(this.#receiver);
    this.#receiver = 0;
  }

  #open(): number {
    if (this.#receiver === 0) throw new Error("the receiver is closed");
    return this.#receiver;
  }

  #findTime(map: number, id: number): Reader | undefined {
    if (library.c.bitflect_receiver_time_of(this.#open(), map, id, library.result) === 0) return undefined;
    return this.#reader.at(library.bytes.buffer, library.result);
  }

  #apply(): void {
    const first = library.word(this.#changes) >>> 2;
    const end = first + eventWords * library.word(this.#changes + 4);
    const values = library.word(this.#changes + 16) >>> 3;
    let next = first;
    if (next !== end && library.word(4 * next) >= globals) {
      this.#applyGlobals(library.word(4 * next), values);
      next += eventWords;
    }
    const words = library.words;
    const reader = this.#reader.at(words.buffer, 0);
    for (; next !== end; next += eventWords) {
      reader.next = values + (words[next + 5] ?? 0);
      this.#numbered[words[next + 1] ?? 0]?.apply(words[next] ?? 0, words[next + 2] ?? 0, reader);
    }
  }

  #applyGlobals(kind: number, values: number): void {
    const { readTime, readWorld } = this.#parts;
    const clock = kind === time ? this.#findTime(this.#numbered.length, 0) : undefined;
    if (clock !== undefined && readTime !== undefined) readTime(clock, this.world);
    else Object.assign(this.world, readWorld(this.#reader.at(library.bytes.buffer, 8 * values)), this.maps);
  }

  #announce(): void {
    for (const map of this.#numbered) map.announce();
  }
}
