// The entry for browsers and bundlers. A module that imports it runs once the WebAssembly has arrived.
import { imports, start } from "./library.js";

const response = await fetch(new URL("./bitflect.wasm", import.meta.url));
if (!response.ok) throw new Error(`bitflect cannot load ${response.url}: status ${String(response.status)}`);
start((await WebAssembly.instantiate(await response.arrayBuffer(), imports)).instance);

export * from "./index.js";
