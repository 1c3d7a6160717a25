// The lines of a repertoire that are proved lost for the player, each by the move that first loses.
import type { JSX } from 'preact';
import { useEffect, useRef, useState } from 'preact/hooks';
import { callPatiently, tell } from '../api/connection';
import type { Color, Value } from '../api/types';
import { useLoaded } from '../common/hooks';
import { opposite } from '../common/notation';
import { Failure } from '../common/widgets';
import { counted, messageOf, titleOf } from '../common/wording';
import { winnerOf } from '../solve/wording';
import { addressFor } from '../tree/load';
import type { Node } from '../tree/tree';
import { moverOf, nodesTo, numberedText } from '../tree/turns';
import { positionId } from './deck';
import type { OpenChapter, Repertoire, Spot } from './repertoire';

const LOOKED_UP_AT_ONCE = 500;
const SEARCH_MS = 1000;

// By FEN, whose fifty-move clock matters to a proof.
type Values = Map<string, Pick<Value, 'verdict'>>;

interface Loss extends Pick<Spot, 'chapter' | 'node'> {
  lines: number;
}

interface Props {
  repertoire: Repertoire;
  chapters: OpenChapter[];
}

async function lookUpAll(spots: Spot[]): Promise<Values> {
  const fens = [...new Set(spots.map(({ node }) => node.fen))];
  const values: Values = new Map();
  while (fens.length > 0) {
    const some = fens.splice(0, LOOKED_UP_AT_ONCE);
    const answer = await callPatiently('verdicts', { fens: some });
    answer.values.forEach((value, index) => values.set(some[index] ?? '', value));
  }
  return values;
}

const isKnown = (values: Values, { fen }: Node): boolean =>
  (values.get(fen)?.verdict ?? 'unknown') !== 'unknown';

function winnerAt(values: Values, node: Node): Color | undefined {
  const value = values.get(node.fen);
  return value && winnerOf(value as Value, moverOf(node));
}

// The player's last real choice before the line's first lost position: the opponent's moves and
// forced ones lead there whatever the player does. It is the root if there was no such choice.
function losingMove(
  { color, decisions }: Repertoire,
  values: Values,
  { chapter: { tree }, node: end }: Spot,
): Node | undefined {
  const lost = [tree.root, ...nodesTo(end)].find((n) => winnerAt(values, n) === opposite(color));
  const isChoice = (before: Node): boolean =>
    moverOf(before) === color && !decisions.get(positionId(tree.variant, before.fen))?.isForced;
  let node = lost;
  while (node?.parent && !isChoice(node.parent)) node = node.parent;
  return node;
}

function lossesOf(repertoire: Repertoire, values: Values, ends: Spot[]): Loss[] {
  const losses = new Map<string, Loss>();
  for (const end of ends) {
    const node = losingMove(repertoire, values, end);
    if (!node) continue;
    const id = positionId(end.chapter.tree.variant, node.fen);
    const loss = losses.get(id) ?? { chapter: end.chapter, node, lines: 0 };
    losses.set(id, { ...loss, lines: loss.lines + 1 });
  }
  return [...losses.values()];
}

interface Solving {
  done?: number; // lines, while it runs
  total: number;
  failure: string;
  start: (ends: Node[]) => void;
  stop: () => void;
}

// Adds to `values`. From the end of a line that is lost it goes back, until it meets a move of the
// player's that it cannot prove to lose.
function useSolving(values: Values | undefined, color: Color): Solving {
  const [{ done, total }, setCount] = useState<{ done?: number; total: number }>({ total: 0 });
  const [failure, setFailure] = useState('');
  const run = useRef<object>();
  const solveLines = async (known: Values, ends: Node[], own: object): Promise<void> => {
    for (const [index, end] of ends.entries()) {
      for (let node: Node | undefined = end; node; node = node.parent) {
        if (run.current !== own) return;
        setCount({ done: index, total: ends.length });
        const { fen } = node;
        if (!isKnown(known, node))
          known.set(fen, await callPatiently('solve', { fen, ms: SEARCH_MS }));
        const isLost = winnerAt(known, node) === opposite(color);
        if (!isLost && (node === end || moverOf(node) !== color)) break;
      }
    }
  };
  const stop = (): void => {
    if (run.current) tell('stop_analysis');
    run.current = undefined;
    setCount({ total: 0 });
  };
  const start = (ends: Node[]): void => {
    const own = (run.current = {});
    const finish = (error?: unknown): void => {
      if (run.current !== own) return;
      run.current = undefined;
      setCount({ total: 0 });
      setFailure(error ? messageOf(error) : '');
    };
    solveLines(values ?? new Map(), ends, own).then(finish, finish);
  };
  useEffect(() => stop, []);
  return { done, total, failure, start, stop };
}

function LossRow(props: { loss: Loss; values: Values; color: Color }): JSX.Element {
  const { chapter, node, lines } = props.loss;
  const { tree } = chapter;
  const wasWon = node.parent && winnerAt(props.values, node.parent) === props.color;
  const blame = node.parent
    ? `${numberedText(tree, [node])} ${wasWon ? 'throws away a win, and loses' : 'loses'}`
    : `Lost whatever ${titleOf(props.color)} plays`;
  return (
    <li>
      <a href={addressFor('/analysis', tree, node)}>
        <strong>{blame}</strong>
        <small>
          {node.parent && `${numberedText(tree, nodesTo(node))} · `}
          {chapter.name} · {counted(lines, 'line')}
        </small>
      </a>
    </li>
  );
}

export function LostLines({ repertoire, chapters }: Props): JSX.Element {
  const { color, spots, lineEnds } = repertoire;
  const isChosen = ({ chapter }: Spot): boolean => chapters.includes(chapter);
  const { value: values, error } = useLoaded(() => lookUpAll(spots.filter(isChosen)));
  const { done, total, failure, start, stop } = useSolving(values, color);
  const ends = lineEnds.filter(isChosen);
  const losses = values ? lossesOf(repertoire, values, ends) : [];
  const lost = losses.reduce((sum, { lines }) => sum + lines, 0);
  const unknown = ends.filter(
    (end) => values && !isKnown(values, end.node) && !losingMove(repertoire, values, end),
  );
  // A line may have been lost before the first move that is known to lose.
  const doubtful = losses.filter(
    ({ node }) => values && node.parent && !isKnown(values, node.parent),
  );
  const unsolved = [...unknown, ...doubtful].map(({ node }) => node);
  return (
    <section class="stack" aria-label="Lines that are proved lost">
      <h2>Lines that are proved lost</h2>
      {values && (
        <p role="status">
          Of {counted(ends.length, 'line')}: {lost} proved lost for {titleOf(color)},{' '}
          {unknown.length} unknown.
        </p>
      )}
      <ul class="games">
        {losses.map((loss) => (
          <LossRow key={loss.node.fen} loss={loss} values={values as Values} color={color} />
        ))}
      </ul>
      {done !== undefined && <progress aria-label="Lines solved" max={total} value={done} />}
      {(done !== undefined || unsolved.length > 0) && (
        <button onClick={done === undefined ? () => start(unsolved) : stop}>
          {done === undefined ? 'Solve briefly what is unknown' : 'Stop solving'}
        </button>
      )}
      <Failure text={failure || error} />
    </section>
  );
}
