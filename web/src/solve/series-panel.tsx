// The board's Solve panel in a series game: a forced mate with its defences, and questions of safety.
import type { JSX } from 'preact';
import { isOver } from '../api/types';
import type { Color, Defence, Position, SeriesSolution, SeriesValue } from '../api/types';
import { useShortcuts } from '../common/hooks';
import { opposite } from '../common/notation';
import { Failure } from '../common/widgets';
import { counted, mateText, positionText, titleOf } from '../common/wording';
import { SafetyReport } from '../safety/report';
import { AS_IT_STANDS, THIS_SERIES } from '../safety/use-safety';
import type { SafetyCheck } from '../safety/use-safety';
import { lineTo } from '../tree/tree';
import type { Tree } from '../tree/tree';
import { playAll } from '../tree/tree-view';
import type { Cursor } from '../tree/use-cursor';
import type { SeriesSolver } from './use-series-solver';
import { LONGEST_SEARCH_MS } from './use-solver';

function summaryOf(position: Position, solver: SeriesSolver): [string, string] {
  const { isRunning, isStopped, solution } = solver;
  const turn = positionText(position, true);
  if (isOver(position)) return [turn, 'The game is over.'];
  if (!solution) return [isRunning ? 'Solving…' : isStopped ? 'Stopped' : 'Not solved', `${turn}.`];
  const { verdict, wins_in, shortest, none_within } = solution;
  if (verdict === 'draw') return ['A draw', 'It is proved that neither side can force mate.'];
  if (wins_in === null) {
    const ruledOut = `${titleOf(position.side)} cannot force mate within ${none_within} series.`;
    return ['Unknown', none_within > 0 ? `${ruledOut} No more was proved.` : 'Nothing was proved.'];
  }
  return [
    mateText(verdict === 'win' ? position.side : opposite(position.side), wins_in),
    `It is proved against every defence.${shortest ? '' : ' There may be a quicker mate.'}`,
  ];
}

function answerText({ verdict, wins_in, san }: SeriesValue): string {
  if (verdict !== 'win') return 'The answer was not found in time.';
  return `${wins_in === 1 ? 'Mate' : `Mate in ${wins_in} series`}: ${san.join(' ')}`;
}

interface DefencesProps {
  solution: SeriesSolution;
  defender: Color;
  onChoose: (defence: Defence) => void;
}

function Defences({ solution, defender, onChoose }: DefencesProps): JSX.Element | null {
  const { defences, defence_count: count, counts_all } = solution;
  if (defences.length === 0) return null;
  return (
    <>
      <small>
        {titleOf(defender)}&apos;s series can end in {counts_all ? '' : 'at least '}
        {counted(count, 'position')}
        {count > defences.length && `, of which these ${defences.length} look best`}:
      </small>
      <div class="series-list" role="group" aria-label="Defences">
        {defences.map((defence, index) => (
          <button key={index} onClick={() => onChoose(defence)}>
            <strong>{defence.san.join(' ')}</strong>
            <br />
            {answerText(defence.answer)}
          </button>
        ))}
      </div>
    </>
  );
}

interface Props {
  tree: Tree;
  cursor: Cursor;
  solver: SeriesSolver;
  check: SafetyCheck;
}

function Proof({ cursor, solver, position }: Props & { position: Position }): JSX.Element {
  const { solution, isRunning, ms } = solver;
  const [verdict, grounds] = summaryOf(position, solver);
  const isLong = isRunning && ms === LONGEST_SEARCH_MS;
  const isOpen = !isOver(position) && (solution?.verdict ?? 'unknown') === 'unknown';
  const press = isLong ? solver.stop : () => solver.start(LONGEST_SEARCH_MS);
  useShortcuts({ s: isOpen ? press : undefined });
  const key = solution?.verdict === 'win' ? solution.moves : [];
  return (
    <>
      <div class="verdict" role="status">
        <h2>{verdict}</h2>
        <small>{grounds}</small>
      </div>
      {isOpen && (
        <button title="Start or stop (s)" onClick={press}>
          {isLong ? 'Stop solving' : 'Solve for up to a minute'}
        </button>
      )}
      <Failure text={solver.error} />
      {solution && solution.moves.length > 0 && solution.verdict !== 'loss' && (
        <div class="series-list">
          <button onClick={() => void playAll(cursor, solution.moves)}>
            <strong>{key.length > 0 ? 'Winning' : 'Drawing'} series:</strong>{' '}
            {solution.san.join(' ')}
          </button>
        </div>
      )}
      {solution && (
        <Defences
          solution={solution}
          defender={key.length > 0 ? opposite(position.side) : position.side}
          onChoose={({ moves }) => void playAll(cursor, [...key, ...moves])}
        />
      )}
    </>
  );
}

function Questions(props: Props & { position: Position }): JSX.Element {
  const { tree, cursor, solver, check, position } = props;
  const goesOn = !isOver(position);
  const ask = (color: Color, subject: string) => () => {
    solver.stop();
    check.ask({ line: lineTo(tree, cursor.node), color, subject });
  };
  return (
    <>
      <div class="actions">
        <button
          disabled={!goesOn || position.played > 0 || position.number === 1}
          title="The series that has just been played"
          onClick={ask(opposite(position.side), THIS_SERIES)}
        >
          Is this series safe?
        </button>
        <button disabled={!goesOn || position.check} onClick={ask(position.side, AS_IT_STANDS)}>
          Show threats
        </button>
      </div>
      <SafetyReport check={check} />
    </>
  );
}

export function SeriesSolvePanel(props: Props): JSX.Element | null {
  const { position } = props.cursor;
  if (!position) return null;
  return (
    <>
      <Questions {...props} position={position} />
      <Proof {...props} position={position} />
    </>
  );
}
