// The entities of one map of a world.
import type { Reader } from "./reader.js";

/** The values of `bitflect_event_kind`. */
export const added = 0, changed = 1, removed = 2, globals = 3, time = 4;

/** @internal What a receiver needs of its maps, whatever their types. */
export interface UntypedMap {
  findTime: (id: number) => Reader | undefined;
  apply(kind: number, id: number, reader: Reader): void;
  announce(): void;
}

interface Held<Key, Entity> {
  key: Key;
  keyValues: number;
  entity: Entity;
}

/** Only the receiver should change it. A changed entity is a new object, so the one before it can be kept. */
export class EntityMap<Key, Entity, Time = never> extends Map<Key, Entity> {
  onAdded?: ((key: Key, entity: Entity) => void) | undefined;
  onChanged?: ((key: Key, before: Entity, after: Entity) => void) | undefined;
  onRemoved?: ((key: Key, entity: Entity) => void) | undefined;

  readonly #readKey: (reader: Reader) => Key;
  readonly #readEntity: (reader: Reader) => Entity;
  readonly #readTime: ((reader: Reader) => Time) | undefined;
  readonly #byId: (Held<Key, Entity> | undefined)[] = [];
  readonly #ids = new Map<Key, number>();
  readonly #untold: { kind: number; key: Key; before: Entity; after: Entity }[] = [];
  #told = 0;

  /** @internal */
  findTime: UntypedMap["findTime"] = () => undefined;

  constructor(readKey: (reader: Reader) => Key, readEntity: (reader: Reader) => Entity, readTime?: (reader: Reader) => Time) {
    super();
    this.#readKey = readKey;
    this.#readEntity = readEntity;
    this.#readTime = readTime;
  }

  /** A `snapshot_time` at which the server had exactly the state that this client holds. */
  timeOf(key: Key): Time | undefined {
    const id = this.#ids.get(key);
    const reader = id !== undefined ? this.findTime(id) : undefined;
    return reader !== undefined ? this.#readTime?.(reader) : undefined;
  }

  /** @internal */
  apply(kind: number, id: number, reader: Reader): void {
    const held = this.#byId[id];
    if (held === undefined) {
      const start = reader.next;
      const key = this.#readKey(reader);
      const keyValues = reader.next - start;
      const entity = this.#readEntity(reader);
      this.#byId[id] = { key, keyValues, entity };
      this.#ids.set(key, id);
      this.set(key, entity);
      if (this.onAdded) this.#untold.push({ kind, key, before: entity, after: entity });
      return;
    }
    const { key, entity: before } = held;
    if (kind === removed) {
      this.#byId[id] = undefined;
      this.#ids.delete(key);
      this.delete(key);
    } else {
      reader.next += held.keyValues;
      held.entity = this.#readEntity(reader);
      this.set(key, held.entity);
    }
    if (kind === removed ? this.onRemoved : this.onChanged) this.#untold.push({ kind, key, before, after: held.entity });
  }

  /** @internal An event counts as told before its handler runs. */
  announce(): void {
    if (this.#untold.length === 0) return;
    for (let next; (next = this.#untold[this.#told]) !== undefined; ) {
      this.#told++;
      if (next.kind === changed) this.onChanged?.(next.key, next.before, next.after);
      else if (next.kind === added) this.onAdded?.(next.key, next.after);
      else this.onRemoved?.(next.key, next.before);
    }
    this.#untold.length = this.#told = 0;
  }
}
