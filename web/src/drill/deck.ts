// What a drill is made of, whether it comes from a study, a proof or a player's mistakes.
import type { ComponentChildren, JSX } from 'preact';
import { variantNamed } from '../api/session';
import { hashOf } from '../common/hash';
import type { Card, Schedule } from './schedule';

export interface ExerciseProps {
  card: Card;
  showing: number; // differs each time that a card is put, even the same card
  // Called once for a showing, at the first verdict. `label` names the card in the summary.
  onAnswer: (isRight: boolean, label: string) => void;
  onNext: () => void;
  header: ComponentChildren;
  footer: ComponentChildren;
}

export interface Deck {
  name: string; // under which its progress is kept: the query that opens the whole drill
  query: Record<string, string | undefined>; // what opens this part of it
  title: string;
  whenEmpty: ComponentChildren; // says why there may be no cards
  schedule: Schedule;
  cards: () => Card[]; // in the order in which to learn them
  hasMore: boolean; // whether there may be new cards beyond those
  meetCard?: () => Promise<Card | undefined>; // finds one of them
  Exercise: (props: ExerciseProps) => JSX.Element;
  Options: () => JSX.Element; // the choice of colour and part
  Report?: () => JSX.Element;
}

// The same for every way to the position. A series' length matters, and a move's number does not.
export function positionId(variant: string, fen: string): string {
  const fields = fen.split(' ');
  const series = variantNamed(variant).series ? fields.slice(5) : [];
  return hashOf([variant, ...fields.slice(0, 4), ...series].join(' '));
}

export const drillName = (query: Record<string, string>): string =>
  new URLSearchParams(Object.entries(query).filter(([, value]) => value)).toString();
