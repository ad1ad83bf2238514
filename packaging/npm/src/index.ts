// What the package exports. `bitflect generate typescript` writes the code that uses it.
export { Codec } from "./codec.js";
export { EntityMap } from "./entity_map.js";
export { BitflectError, type Bytes, type ErrorCode, type Limits } from "./library.js";
export { Reader } from "./reader.js";
export { Receiver, type SnapshotAck, type WorldParts } from "./receiver.js";
export { Writer } from "./writer.js";
