// The puzzles that the site ships.
import { readFileSync } from 'node:fs';
import { resolve } from 'node:path';
import { parseLines } from './tremolo.js';

export const PUZZLE_FILE = resolve('assets/puzzles.jsonl');

export const PUZZLES = parseLines(readFileSync(PUZZLE_FILE, 'utf8')).slice(1);
