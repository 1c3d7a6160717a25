// How a repertoire stands up: to the player's games, and to the proofs.
import type { JSX } from 'preact';
import { variantNamed } from '../api/session';
import { Departures } from './departures';
import { LostLines } from './lost-lines';
import type { OpenChapter, Repertoire } from './repertoire';

interface Props {
  repertoire: Repertoire;
  chapters: OpenChapter[]; // those to report on
}

export function StudyReport({ repertoire, chapters }: Props): JSX.Element {
  const provable = chapters.filter(({ tree }) => variantNamed(tree.variant).solver);
  return (
    <div class="study-report">
      <Departures repertoire={repertoire} chapters={chapters} />
      {provable.length > 0 && <LostLines repertoire={repertoire} chapters={provable} />}
    </div>
  );
}
