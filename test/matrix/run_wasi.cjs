// Runs a WebAssembly program that was built for WASI, and exits with its code.
const { readFileSync } = require('node:fs');
const { WASI } = require('node:wasi');

const wasi = new WASI({ version: 'preview1', returnOnExit: true });
const program = new WebAssembly.Module(readFileSync(process.argv[2]));
process.exitCode = wasi.start(new WebAssembly.Instance(program, { wasi_snapshot_preview1: wasi.wasiImport }));
