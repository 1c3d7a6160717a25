// Builds the command lines of matches, and reads their files.
import { readFileSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { scratch, TREMOLO } from './tremolo.js';

export const REAL = `'${TREMOLO}' uci`;
const MOCK = `'${process.execPath}' '${resolve('tests/support/mock-engine.js')}'`;
export const mock = (args) => `${MOCK} ${args}`;

// The long timeout keeps a slow machine from looking like an engine that hangs.
export const between = (first, second, ...flags) => [
  ...['match', '--engine', first, '--engine', second, '--timeout=600000'],
  ...(flags.some((flag) => /^--(movetime|clock|nodes)/.test(flag)) ? [] : ['--depth=1']),
  ...flags,
];
export const oneGame = (first, second, ...flags) =>
  between(first, second, '--games=1', '--random-turns=0', ...flags);

export const read = (name) => readFileSync(join(scratch, name), 'utf8');
export const write = (name, text) => writeFileSync(join(scratch, name), text);
export const tags = (pgn, name) =>
  [...pgn.matchAll(RegExp(`\\[${name} "(.*)"`, 'g'))].map((m) => m[1]);

// White must take, and Black then wins by having no piece.
export const BLACK_WINS = '8/8/8/8/8/8/r7/R7 w - - 0 1';
