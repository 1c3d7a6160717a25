// The signs for PGN's numeric annotation glyphs (NAGs).

export interface Glyph {
  nag: number;
  sign: string;
  name: string;
}

const glyphs = (...rows: [number, string, string][]): Glyph[] =>
  rows.map(([nag, sign, name]) => ({ nag, sign, name }));

export const MOVE_GLYPHS = glyphs(
  [1, '!', 'Good move'],
  [2, '?', 'Mistake'],
  [3, '!!', 'Brilliant move'],
  [4, '??', 'Blunder'],
  [5, '!?', 'Interesting move'],
  [6, '?!', 'Dubious move'],
);

export const POSITION_GLYPHS = glyphs(
  [10, '=', 'Equal position'],
  [13, '∞', 'Unclear position'],
  [14, '+=', 'White is slightly better'],
  [15, '=+', 'Black is slightly better'],
  [16, '±', 'White is better'],
  [17, '∓', 'Black is better'],
  [18, '+−', 'White is winning'],
  [19, '−+', 'Black is winning'],
);

export const REMARK_GLYPHS = glyphs(
  [7, '□', 'Only move'],
  [22, '⨀', 'Zugzwang'],
  [146, 'N', 'Novelty'],
  [32, '↑↑', 'Development'],
  [36, '↑', 'Initiative'],
  [40, '→', 'Attack'],
  [132, '⇆', 'Counterplay'],
  [138, '⊕', 'Time trouble'],
  [44, '=∞', 'With compensation'],
  [140, '∆', 'With the idea'],
);

const ALL = [...MOVE_GLYPHS, ...POSITION_GLYPHS, ...REMARK_GLYPHS];

// The most that the server reads on one move: see docs/formats.md.
export const MAX_NAGS = 8;

export const glyphOf = (nag: number): Glyph =>
  ALL.find((glyph) => glyph.nag === nag) ?? { nag, sign: `$${nag}`, name: `Glyph ${nag}` };

const isAmong = (group: Glyph[], nag: number): boolean => group.some((glyph) => glyph.nag === nag);

// The NAG that judges the move itself.
export const markOf = (nags: number[] = []): number | undefined =>
  nags.find((nag) => isAmong(MOVE_GLYPHS, nag));

// A move has one mark and one judgement of its position, but any remarks.
export function withNagToggled(nags: number[], nag: number): number[] {
  if (nags.includes(nag)) return nags.filter((other) => other !== nag);
  const rivals = [MOVE_GLYPHS, POSITION_GLYPHS].find((group) => isAmong(group, nag)) ?? [];
  return [...nags.filter((other) => !isAmong(rivals, other)), nag].sort((a, b) => a - b);
}
