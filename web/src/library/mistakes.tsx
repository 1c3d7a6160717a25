// A player's marked turns, each as a puzzle. The list never shows the better move.
import type { JSX } from 'preact';
import { call } from '../api/connection';
import type { Insight, Mistake } from '../api/insight';
import { numberedArrows } from '../board/overlay';
import { GameLink, boardAddress } from '../common/game-link';
import { fenFields } from '../common/notation';
import { addressOf } from '../common/router';
import { namesOf } from '../common/use-draft';
import { Failure } from '../common/widgets';
import { retryAddress } from '../review/address';
import { queueRetries } from '../review/retry-page';
import { Diagram } from '../board/diagram';
import type { GameQuery, Selection } from './filter';
import { useLive, useScrollReturn } from './live';
import { CursorPager } from './widgets';

const MARKS = {
  inaccuracy: ['?!', 'An inaccuracy'],
  mistake: ['?', 'A mistake'],
  blunder: ['??', 'A blunder'],
};

function harmText({ mark, throws_win, after }: Mistake): string | undefined {
  if (!throws_win) return after === 'loss' ? 'It loses by force' : MARKS[mark][1];
  if (after === 'loss') return 'A proved win became a proved loss';
  return after === 'draw' ? 'A proved win became a draw' : 'It let a proved win go';
}

const isPuzzle = ({ better, throws_win }: Mistake): boolean => throws_win || better.length > 0;

const gameAddress = ({ game, ply, fen }: Mistake): string =>
  boardAddress(game, ply, fenFields(fen).side);

const puzzleAddress = (mistake: Mistake): string => retryAddress(mistake, gameAddress(mistake));

function MistakeRow({ mistake }: { mistake: Mistake }): JSX.Element {
  const { game, ply, fen, played, mark } = mistake;
  const { side, number } = fenFields(fen);
  const turn = `${number}${side === 'white' ? '.' : '…'} ${played.map(({ san }) => san).join(' ')}`;
  const href = isPuzzle(mistake) ? puzzleAddress(mistake) : gameAddress(mistake);
  const arrows = numberedArrows(namesOf(played), 'played', fen);
  return (
    <li>
      <Diagram fen={fen} orientation={side} arrows={arrows} href={href} />
      <div class="stack grow">
        <h3>{turn + MARKS[mark][0]}</h3>
        <p>{harmText(mistake)}</p>
        <small>
          <GameLink game={game} ply={ply} color={side} />
        </small>
        {isPuzzle(mistake) && (
          <a class="button" href={href} aria-label={`Retry ${turn}`}>
            Retry
          </a>
        )}
      </div>
    </li>
  );
}

// The server lists thrown wins among the mistakes, so a page of them may hold no others.
async function pageOfMistakes(
  query: GameQuery & { from?: string },
  areThrown: boolean,
): Promise<{ mistakes: Mistake[]; next: string | null }> {
  const { mistakes, next } = await call('mistakes', { ...query, thrown_wins: areThrown });
  const wanted = mistakes.filter(({ throws_win }) => throws_win === areThrown);
  if (wanted.length > 0 || !next) return { mistakes: wanted, next };
  return pageOfMistakes({ ...query, from: next }, areThrown);
}

export function Mistakes(props: Selection & { areThrown: boolean; insight: Insight }): JSX.Element {
  const { query, trail, areThrown, insight } = props;
  const from = trail.at(-1);
  const { value, error, isStale } = useLive(
    () => pageOfMistakes({ ...query, from }, areThrown),
    [query, from],
    insight.reviewed,
  );
  const mistakes = value?.mistakes ?? [];
  const noteDeparture = useScrollReturn(!!value);
  const onClick = (event: Event): void => {
    noteDeparture(event);
    queueRetries(mistakes.filter(isPuzzle).map(puzzleAddress));
  };
  const { player, mine, color } = query;
  const drill = addressOf('/drill', {
    ...{ mistakes: player, mine: mine ? '1' : undefined, color },
    thrown_wins: areThrown ? '1' : undefined,
  });
  const none = insight.reviewed > 0 ? 'None in the reviewed games.' : 'A review will find them.';
  return (
    <>
      <Failure text={error} />
      <div class="heading">
        <p class="quiet grow">{mistakes[0] ? 'The arrow is the move played.' : value && none}</p>
        {mistakes[0] && (
          <a class="button primary" href={drill}>
            {areThrown ? 'Drill the thrown wins' : 'Drill all mistakes'}
          </a>
        )}
      </div>
      <ul class="findings paired" aria-label="Mistakes" aria-busy={isStale} onClick={onClick}>
        {mistakes.map((mistake) => (
          <MistakeRow key={`${mistake.game.id} ${mistake.ply}`} mistake={mistake} />
        ))}
      </ul>
      <CursorPager {...props} next={isStale ? undefined : value?.next} />
    </>
  );
}
