// A proof knows its position but not the way there. The first moves and the replies to 1. e3 are
// found again here, since those are the proofs that players know by name.
import { call } from '../api/connection';

const LEADS = [[], ['e3']];

// The men and the side to move.
export const placementOf = (fen: string): string => fen.split(' ', 2).join(' ');

async function linesAfter(lead: string[]): Promise<[string, string][]> {
  const { legal } = await call('position', { moves: lead });
  const choices = legal.map(({ san }, index) => (index > 0 ? `(${san})` : san));
  const { nodes } = await call('read_pgn', { pgn: [...lead, ...choices].join(' ') });
  return nodes
    .filter(({ parent }) => parent === lead.length)
    .map(({ fen = '', san }) => [placementOf(fen), [...lead, san].join(' ')]);
}

// The moves, by the placement to which they lead.
export async function openingLines(): Promise<Map<string, string>> {
  return new Map((await Promise.all(LEADS.map(linesAfter))).flat());
}
