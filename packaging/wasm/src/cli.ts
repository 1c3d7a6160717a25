#!/usr/bin/env node
// tremolo-engine as a command, for a GUI or a bot to start.
import { createInterface } from 'node:readline';
import { startEngine } from './node.js';

// The client has gone.
process.stdout.on('error', () => process.exit(1));

try {
  const engine = await startEngine({
    args: process.argv.slice(2),
    onLine: (line) => process.stdout.write(`${line}\n`),
  });
  createInterface({ input: process.stdin, crlfDelay: Infinity })
    .on('line', (line) => engine.send(line))
    .on('close', () => engine.close().catch(() => {}));
  process.exitCode = await engine.ended;
} catch (error) {
  console.error((error as Error).message);
  process.exitCode = 1;
}
process.stdin.destroy();
