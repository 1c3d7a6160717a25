// Diagrams and pages to print, which the server draws.
import { post } from '../api/connection';
import type { Color } from '../api/types';
import { addressOf } from './router';

// `moves` are played from `fen`, and are drawn as arrows if they are one turn.
export const diagramAddress = (
  variant: string,
  fen: string,
  bottom: Color,
  moves: string[] = [],
): string =>
  addressOf('/diagram.svg', {
    variant,
    fen,
    moves: moves.join(' '),
    orientation: bottom === 'black' ? bottom : undefined,
  });

// The tab is opened at once, as browsers allow that only straight after a press.
export async function openPrintable(pgn: Promise<string>): Promise<void> {
  const tab = open('', '_blank');
  try {
    const { html } = await post('printable', { pgn: await pgn });
    if (!tab) throw new Error('the browser refuses to open a tab; allow pop-ups for this site');
    tab.location.href = URL.createObjectURL(new Blob([html], { type: 'text/html' }));
  } catch (error) {
    tab?.close();
    throw error;
  }
}
