// Sets up any position. The server says whether it can be played.
import type { JSX } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import { UndoButtons } from '../analysis/edit-bar';
import { call } from '../api/connection';
import { setProfile, useSession, variantNamed } from '../api/session';
import { isOver } from '../api/types';
import type { Color, Variant } from '../api/types';
import { Board } from '../board/board';
import { PieceIcon } from '../board/pieces';
import { useAnswer, useAttempt, useTitle } from '../common/hooks';
import { colorOf, fenFields, opposite, roleOf, splitMove, writePieces } from '../common/notation';
import type { Pieces } from '../common/notation';
import { diagramAddress } from '../common/pictures';
import { addressOf, navigate, queryValue } from '../common/router';
import { isSecondPress } from '../common/second-press';
import { Choice, Failure, VariantChoice } from '../common/widgets';
import { positionText } from '../common/wording';
import { Canvas } from './canvas';
import { RightsFields, useSetup } from './setup';
import type { Setup } from './setup';

const MOVE_TOOL = 'move';
const ERASER = 'erase';

function Palette(props: {
  variant: Variant;
  setup: Setup;
  tool: string;
  onChange: (tool: string) => void;
}): JSX.Element {
  const letters = [...'KQRBNPkqrbnp'].filter((letter) =>
    props.variant.start.split(' ')[0]?.includes(letter),
  );
  const tools = (color: Color): [string, JSX.Element][] =>
    letters
      .filter((letter) => colorOf(letter) === color)
      .map((letter) => [
        letter,
        <>
          <PieceIcon letter={letter} />
          <span class="unseen">
            {color} {roleOf(letter)}
          </span>
        </>,
      ]);
  const common = { value: props.tool, onChange: props.onChange };
  return (
    <div class="palette stack">
      <div class="row">
        <Choice
          legend="Tool"
          options={[
            [MOVE_TOOL, 'Move pieces'],
            [ERASER, 'Erase'],
          ]}
          {...common}
        />
        <UndoButtons {...props.setup} />
      </div>
      <Choice legend="Place white" options={tools('white')} {...common} />
      <Choice legend="Place black" options={tools('black')} {...common} />
    </div>
  );
}

function SavedStart({ variant, fen }: { variant: Variant; fen?: string }): JSX.Element {
  const saved = useSession().profile.starts[variant.name];
  const [failure, attempt] = useAttempt();
  const save = (start?: string) => () =>
    attempt(() => call('set_start', { variant: variant.name, fen: start }).then(setProfile));
  const isSaved = fen === (saved ?? variant.start);
  return (
    <>
      <div class="actions">
        <button disabled={!fen || isSaved} onClick={save(fen)}>
          {isSaved ? 'This is your start' : 'Save as my start'}
        </button>
        {saved && <button onClick={save()}>Forget my start</button>}
      </div>
      <Failure text={failure} />
    </>
  );
}

function TurnFields({ setup, isSeries }: { setup: Setup; isSeries: boolean }): JSX.Element {
  const { side, number } = fenFields(setup.fen);
  return (
    <>
      <Choice<Color>
        legend="To move"
        options={[
          ['white', 'White'],
          ['black', 'Black'],
        ]}
        value={side}
        onChange={(side) => setup.change({ side, passed: [] })}
      />
      {isSeries && (
        <label>
          Moves in this series
          <input
            type="number"
            min={1}
            max={999}
            value={number}
            onChange={(event) => setup.change({ number: event.currentTarget.valueAsNumber })}
          />
        </label>
      )}
    </>
  );
}

function Uses({
  variant,
  setup,
  bottom,
}: {
  variant: Variant;
  setup: Setup;
  bottom: Color;
}): JSX.Element {
  const { text, type } = setup;
  const { value: position, error } = useAnswer(
    () => call('position', { variant: variant.name, fen: text }),
    [text],
  );
  useEffect(() => {
    if (position) setup.accept(position.fen);
  }, [position]);
  const hasEnded = !!position && isOver(position);
  const start = hasEnded ? undefined : position?.fen;
  const goTo = (path: string) => () =>
    navigate(addressOf(path, { variant: variant.name, fen: position?.fen }));
  return (
    <>
      <RightsFields variant={variant} setup={setup} acceptedFen={position?.fen} />
      <label>
        FEN
        <input
          value={text}
          spellcheck={false}
          onInput={(event) => type(event.currentTarget.value)}
        />
      </label>
      <Failure text={error} />
      {hasEnded && (
        <p class="quiet" role="status">
          {positionText(position, variant.series)}, so no game can start here.
        </p>
      )}
      <div class="actions">
        <button class="primary" disabled={!start} onClick={goTo('/')}>
          Play from here
        </button>
        <button disabled={!position} onClick={goTo('/analysis')}>
          Analyse
        </button>
        {variant.solver && (
          <button disabled={!position} onClick={goTo('/solve')}>
            Solve
          </button>
        )}
        <button
          disabled={!position}
          onClick={() => position && open(diagramAddress(variant.name, position.fen, bottom))}
        >
          Diagram
        </button>
      </div>
      <SavedStart variant={variant} fen={start} />
    </>
  );
}

// A letter is put on the squares, and without one they are emptied.
function withSquares(pieces: Pieces, squares: string[], letter?: string): Pieces {
  const changed = new Map(pieces);
  for (const square of squares) {
    if (letter) changed.set(square, letter);
    else changed.delete(square);
  }
  return changed;
}

interface EditedProps {
  setup: Setup;
  tool: string;
  bottom: Color;
}

// A stroke is shown as it goes, and becomes one edit when it ends.
function EditedBoard({ setup: { fen, pieces, change }, tool, bottom }: EditedProps): JSX.Element {
  const [stroke, setStroke] = useState<string[]>([]);
  const { size } = fenFields(fen);
  const isMoving = tool === MOVE_TOOL;
  const letter = tool === ERASER ? undefined : tool;
  const move = (uci: string): undefined => {
    const { from, to } = splitMove(uci);
    change({ pieces: withSquares(withSquares(pieces, [from]), [to], pieces.get(from)) });
  };
  // A single press on the tool's own piece takes it away.
  const paint = (squares: string[]): void => {
    const isOwn = squares.length === 1 && pieces.get(squares[0] ?? '') === tool;
    change({
      pieces: withSquares(pieces, squares, isOwn && !isSecondPress() ? undefined : letter),
    });
  };
  return (
    <Board
      fen={fen.replace(/^\S+/, writePieces(withSquares(pieces, stroke, letter), size))}
      orientation={bottom}
      player={isMoving ? 'both' : undefined}
      cover={
        !isMoving && (
          <Canvas size={size} orientation={bottom} onStroke={setStroke} onFinish={paint} />
        )
      }
      onMove={move}
      onPress={(square) => isMoving || paint([square])}
      onRemove={(square) => change({ pieces: withSquares(pieces, [square]) })}
    />
  );
}

export function EditorPage(): JSX.Element {
  useTitle('Board editor');
  const { starts } = useSession().profile;
  const variant = variantNamed(queryValue('variant'));
  const setup = useSetup(variant, queryValue('fen') ?? starts[variant.name] ?? variant.start);
  const [tool, setTool] = useState(MOVE_TOOL);
  const [bottom, setBottom] = useState<Color>('white');
  return (
    <div class="table study">
      <h1 class="unseen">Board editor</h1>
      <EditedBoard setup={setup} tool={tool} bottom={bottom} />
      <div class="panel card stack">
        <Palette variant={variant} setup={setup} tool={tool} onChange={setTool} />
        <div class="actions">
          <button onClick={() => setup.replace(variant.start)}>Usual start</button>
          <button onClick={() => setup.change({ pieces: new Map(), castling: [], passed: [] })}>
            Clear
          </button>
          <button onClick={() => setBottom(opposite(bottom))}>Flip</button>
        </div>
        <TurnFields setup={setup} isSeries={variant.series} />
        <Uses variant={variant} setup={setup} bottom={bottom} />
      </div>
      <div class="card below">
        <VariantChoice value={variant.name} address="/editor?variant=" />
      </div>
    </div>
  );
}
