import type { Deck } from './deck';
import { openMistakes } from './mistakes-deck';
import { openProof } from './proof-deck';
import { openStudy } from './study-deck';

export const namesDrill = (query: URLSearchParams): boolean =>
  ['study', 'mistakes', 'mine', 'proof', 'fen', 'moves'].some((name) => query.has(name));

// Opens the drill that the query of an address names.
export function openDeck(query: URLSearchParams): Promise<Deck> {
  if (query.has('mistakes') || query.has('mine')) return openMistakes(query);
  return query.has('study') ? openStudy(query) : openProof(query);
}
