import { isOver } from '../api/types';
import type { Color, Control, Position, Result, Summary } from '../api/types';
import { roleOf } from './notation';

export const titleOf = (color: Color): string => (color === 'white' ? 'White' : 'Black');

const REASONS: Record<string, string> = {
  'no-pieces': 'by losing every piece',
  'progressive-checkmate': 'by progressive checkmate',
  'dead-position': 'by a dead position',
  repetition: 'by threefold repetition',
  'fifty-moves': 'by the fifty-move rule',
  'ten-series': 'by ten series without a capture',
  'series-limit': 'by the series limit',
  time: 'on time',
};

export function resultText(result: Result, reason: string | null): string {
  if (result === '*') return 'Game aborted';
  if (result === '1/2-1/2' && reason === 'time') {
    return 'Draw: time ran out, but the opponent could not have won';
  }
  const outcome = { '1-0': 'White wins', '0-1': 'Black wins', '1/2-1/2': 'Draw' }[result];
  return reason ? `${outcome} ${REASONS[reason] ?? `by ${reason}`}` : outcome;
}

export function turnText(position: Position, isSeries: boolean, mover?: string): string {
  const who = mover ?? `${titleOf(position.side)} to move`;
  const step = isSeries ? `: move ${position.played + 1} of ${position.number}` : '';
  return (
    who +
    step +
    (position.check ? ', in check' : position.must_capture ? ', with a forced capture' : '')
  );
}

// The result of a position, or whose turn it is.
export function positionText(position: Position, isSeries: boolean): string {
  if (position.result !== '*') return resultText(position.result, position.reason);
  return isOver(position)
    ? resultText('1/2-1/2', position.draw_claim)
    : turnText(position, isSeries);
}

export const mateText = (winner: Color, series: number): string =>
  `${titleOf(winner)} mates in ${series} series`;

export function controlText(control: Control): string {
  if (!control) return 'No clock';
  if ('days' in control) return control.days === 1 ? '1 day' : `${control.days} days`;
  return `${+(control.initial / 60).toFixed(2)}+${control.increment}`;
}

// With less time than this, a clock shows tenths.
export const HURRY_MS = 10_000;

export function clockText(ms: number): string {
  const seconds = Math.floor(ms / 1000);
  const [minutes, hours, days] = [seconds / 60, seconds / 3600, seconds / 86400].map(
    Math.floor,
  ) as [number, number, number];
  const padded = (count: number): string => String(count % 60).padStart(2, '0');
  if (days > 0) return `${days} d ${hours % 24} h`;
  if (hours > 0) return `${hours}:${padded(minutes)}:${padded(seconds)}`;
  return `${minutes}:${padded(seconds)}${ms < HURRY_MS ? `.${Math.floor(ms / 100) % 10}` : ''}`;
}

export function playersText({ players }: Summary): string {
  return `${players.white?.name ?? '…'} – ${players.black?.name ?? '…'}`;
}

export function spokenMove(san: string): string {
  return san
    .replace('O-O-O', 'castles long')
    .replace('O-O', 'castles short')
    .replace(/=([A-Z])/, (_, letter: string) => ` promotes to ${letter}`)
    .replace('x', ' takes ')
    .replace(/[KQRBN]/g, (letter) => `${roleOf(letter)} `)
    .replace('+', ', check')
    .replace('#', '')
    .replace(/ +/g, ' ')
    .trim();
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

export const counted = (count: number, noun: string): string =>
  `${count.toLocaleString()} ${noun}${count === 1 ? '' : 's'}`;

export const resultSign = (result: string): string => result.replaceAll('1/2', '½');

export const sanOf = (moves: { san?: string }[]): string => moves.map(({ san }) => san).join(' ');
