// The entry for Node.js, which reads the WebAssembly from its file.
import { readFileSync } from "node:fs";

import { imports, start } from "./library.js";

start(new WebAssembly.Instance(new WebAssembly.Module(readFileSync(new URL("./bitflect.wasm", import.meta.url))), imports));

export * from "./index.js";
