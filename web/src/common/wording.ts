import { Refusal } from '../api/connection';
import { OFFER_KINDS, isOver } from '../api/types';
import type { Color, Control, OfferKind, OwnGame, Position, Result, Summary } from '../api/types';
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

// The result for someone with these seats.
export function endingText({ result, reason }: Summary, you: Color[]): string {
  const text = resultText(result, reason);
  const winner = result === '1-0' ? 'white' : result === '0-1' ? 'black' : undefined;
  if (!winner || you.length !== 1) return text;
  return `You ${you[0] === winner ? 'won' : 'lost'}. ${text}`;
}

export const OFFER_TEXTS: Record<OfferKind, Record<'own' | 'theirs' | 'declined', string>> = {
  draw: {
    own: 'You offer a draw',
    theirs: 'Your opponent offers a draw',
    declined: 'Your opponent declined the draw.',
  },
  takeback: {
    own: 'You ask for a take-back',
    theirs: 'Your opponent asks for a take-back',
    declined: 'Your opponent declined the take-back.',
  },
  rematch: {
    own: 'You offer a rematch',
    theirs: 'Your opponent offers a rematch',
    declined: 'Your opponent declined the rematch.',
  },
};

// The offers that await the player's answer.
export function offersTo({ offers, you }: OwnGame): string[] {
  const kinds = OFFER_KINDS.filter((kind) => offers[kind] && offers[kind] !== you[0]);
  return kinds.map((kind) => OFFER_TEXTS[kind].theirs);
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

// The server begins a message with the argument, or the field of a FEN, that is at fault.
const LABEL = /^([a-z_]{3,}|antichess960|base64|side to move|en passant|move number): (.*)$/s;

// A person filled in no arguments, so the label is dropped, or becomes the sentence's subject.
function withoutLabel(message: string): string {
  const [, label, cause = message] = LABEL.exec(message) ?? [];
  if (!label) return message;
  const subject = `the ${label.replace(/^(fen|pgn)$/, (name) => name.toUpperCase())}`;
  if (cause.startsWith('it ')) return subject + cause.slice('it'.length);
  return /^(expected|the limit) /.test(cause)
    ? `for ${subject}, ${cause.replace(/^expected/, 'give')}`
    : withoutLabel(cause);
}

const capitalized = (text: string): string =>
  text.replace(/^[a-z](?=[a-z']*[ ,])/, (letter) => letter.toUpperCase());

export function messageOf(error: unknown): string {
  if (!(error instanceof Refusal)) return error instanceof Error ? error.message : String(error);
  const { message, lastMove } = error;
  if (message.startsWith('bad FEN: '))
    return `That FEN cannot be used. ${capitalized(withoutLabel(message.slice('bad FEN: '.length)))}`;
  const isOfMove = message.startsWith(`${lastMove}: `);
  return capitalized(isOfMove ? message.slice(`${lastMove}: `.length) : withoutLabel(message));
}

export const counted = (count: number, noun: string): string =>
  `${count.toLocaleString()} ${noun}${count === 1 ? '' : 's'}`;

export const resultSign = (result: string): string => result.replaceAll('1/2', '½');

export const sanOf = (moves: { san?: string }[]): string => moves.map(({ san }) => san).join(' ');
