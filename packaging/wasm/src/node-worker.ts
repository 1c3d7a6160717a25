import { closeSync, openSync, readSync, readdirSync, statSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { parentPort } from 'node:worker_threads';
import { type Files, filesInMemory } from './files.js';
import type { Start } from './messages.js';
import { runProgram } from './program.js';
import { Ring } from './ring.js';

const WASM = fileURLToPath(new URL('./tremolo-engine.wasm', import.meta.url));
const { XDG_DATA_HOME, LOCALAPPDATA } = process.env;

const DISK: Files = {
  dataFolder: XDG_DATA_HOME || LOCALAPPDATA || join(homedir(), '.local/share'),
  status(path) {
    const facts = statSync(path);
    const { size, ino: serial, mtimeMs: changed } = facts;
    return { isFolder: facts.isDirectory(), isOrdinary: facts.isFile(), size, serial, changed };
  },
  read(path, offset, into) {
    const file = openSync(path, 'r');
    try {
      return readSync(file, into, 0, into.length, offset);
    } finally {
      closeSync(file);
    }
  },
  list: (path) => readdirSync(path),
};

parentPort?.once('message', ({ args, ring, files }: Start) =>
  runProgram(WASM, async (path) => new Uint8Array(await readFile(path)), {
    args,
    input: new Ring(ring),
    files: files ? filesInMemory(files) : DISK,
    report: (report) => parentPort?.postMessage(report),
  }),
);
