// Takes apart what the server writes. There are no rules here.
import type { Color } from '../api/types';

export const ROLES: Record<string, string> = {
  k: 'king',
  q: 'queen',
  r: 'rook',
  b: 'bishop',
  n: 'knight',
  p: 'pawn',
};

// FEN letters by square name.
export type Pieces = Map<string, string>;

export const opposite = (color: Color): Color => (color === 'white' ? 'black' : 'white');
export const colorNamed = (name?: string | null): Color | undefined =>
  name === 'white' || name === 'black' ? name : undefined;
export const colorOf = (letter: string): Color => (letter < 'a' ? 'white' : 'black');
export const roleOf = (letter: string): string => ROLES[letter.toLowerCase()] ?? '';
export const squareAt = (file: number, rank: number): string =>
  String.fromCharCode(97 + file) + (rank + 1);
export const placeOf = (square: string): [number, number] => [
  square.charCodeAt(0) - 97,
  Number(square.slice(1)) - 1,
];

export function splitMove(uci: string): { from: string; to: string; promotion: string } {
  const [, from = '', to = '', promotion = ''] = /^(\D\d+)(\D\d+)(\D?)$/.exec(uci) ?? [];
  return { from, to, promotion };
}

export interface FenFields {
  size: number;
  side: Color;
  castling: string[];
  passed: string[]; // the squares for en passant
  number: number;
  played: number;
}

export function fenFields(fen: string): FenFields {
  const [board = '', side, castling = '', passed = '', , number = '1', played = '0'] =
    fen.split(' ');
  const size = board.split('/').length;
  return {
    size,
    side: side === 'b' ? 'black' : 'white',
    castling: castling.match(/[KQkq]/g) ?? [],
    passed: passed.match(/[a-h]\d/g) ?? [],
    number: +number,
    played: +played,
  };
}

export function readPieces(fen: string): Pieces {
  const pieces: Pieces = new Map();
  const ranks = (fen.split(' ')[0] ?? '').split('/').reverse();
  ranks.forEach((text, rank) => {
    [...text.replace(/\d+/g, (run) => '.'.repeat(+run))].forEach((letter, file) => {
      if (letter !== '.') pieces.set(squareAt(file, rank), letter);
    });
  });
  return pieces;
}

export function writePieces(pieces: Pieces, size: number): string {
  const indices = [...Array(size).keys()];
  return indices
    .map((rank) => indices.map((file) => pieces.get(squareAt(file, rank)) ?? '.').join(''))
    .reverse()
    .join('/')
    .replace(/\.+/g, (run) => String(run.length));
}

export interface Capture {
  square: string;
  letter: string;
}

// What each move of one turn takes. The other side's pieces stand still meanwhile, so the FEN at the
// turn's start tells. It also names the squares on which a first move captures en passant.
export function capturesOf(fen: string, moves: string[]): (Capture | undefined)[] {
  const pieces = readPieces(fen);
  const first = pieces.get(splitMove(moves[0] ?? '').from) ?? '';
  return moves.map(splitMove).map(({ from, to }, index) => {
    const passes = index === 0 && roleOf(first) === 'pawn' && fenFields(fen).passed.includes(to);
    const square = passes ? to.charAt(0) + from.slice(1) : to;
    const letter = pieces.get(square);
    pieces.delete(square);
    return letter && colorOf(letter) !== colorOf(first) ? { square, letter } : undefined;
  });
}

// The moves of a typed line, without numbers and the remarks that stand alone, such as "e.p.".
export function typedMoves(text: string): string[] {
  return text
    .replace(/(^|[\s,;])\d+\.+/g, ' ')
    .replace(/ (?=\(\w\))/g, '')
    .split(/[\s,;]+/)
    .filter((word) => !/^(\d+|\(?e\.?p\.?\)?|[ep]\.|(check)?mat(e|to?))?[+#!?.]*$/i.test(word));
}
