// Sets up any position. The server says whether it can be played.
import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import { call } from '../api/connection';
import { setProfile, useSession, variantNamed } from '../api/session';
import type { Color, Variant } from '../api/types';
import { Board } from '../board/board';
import { PieceIcon } from '../board/piece';
import { useAnswer, useAttempt, useTitle } from '../common/hooks';
import { colorOf, fenFields, readPieces, roleOf, splitMove, writePieces } from '../common/notation';
import type { Pieces } from '../common/notation';
import { addressOf, navigate, queryValue } from '../common/router';
import { Choice, Failure } from '../common/widgets';

const MOVE_TOOL = 'move';
const ERASER = 'erase';

// Whatever is typed in the FEN field, the board keeps the last pieces that fitted it.
function fitsBoard(fen: string, { size }: Variant): boolean {
  const board = fen.trim().split(' ')[0] ?? '';
  const isPlain = /^(?:[kqrbnp/]|1[0-6](?!\d)|[1-9](?!\d))+$/i.test(board);
  return isPlain && writePieces(readPieces(board), size) === board;
}

function Palette(props: {
  variant: Variant;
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
      <Choice
        legend="Tool"
        options={[
          [MOVE_TOOL, 'Move pieces'],
          [ERASER, 'Erase'],
        ]}
        {...common}
      />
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
          {isSaved ? 'Your new games start so' : 'Start my new games so'}
        </button>
        {saved && <button onClick={save()}>Forget my start</button>}
      </div>
      <Failure text={failure} />
    </>
  );
}

export function EditorPage(): JSX.Element {
  useTitle('Board editor');
  const { variants, profile } = useSession();
  const variant = variantNamed(queryValue('variant'));
  const [text, setText] = useState(
    queryValue('fen') ?? profile.starts[variant.name] ?? variant.start,
  );
  const [fen, setFen] = useState(fitsBoard(text, variant) ? text : variant.start);
  const [tool, setTool] = useState(MOVE_TOOL);
  const [bottom, setBottom] = useState<Color>('white');
  const { value: position, error } = useAnswer(
    () => call('position', { variant: variant.name, fen: text }),
    [text],
  );
  const { side, number } = fenFields(fen);

  const type = (typed: string): void => {
    setText(typed);
    if (fitsBoard(typed, variant)) setFen(typed.trim());
  };
  const compose = (pieces: Pieces, toMove = side, turn = number): void =>
    type(`${writePieces(pieces, variant.size)} ${toMove.charAt(0)} - - 0 ${turn || 1}`);
  const put = (changes: [string, string | undefined][]): undefined => {
    const pieces = readPieces(fen);
    for (const [square, letter] of changes) {
      if (letter) pieces.set(square, letter);
      else pieces.delete(square);
    }
    compose(pieces);
  };
  const move = (uci: string): undefined => {
    const { from, to } = splitMove(uci);
    put([
      [to, readPieces(fen).get(from)],
      [from, undefined],
    ]);
  };
  const paint = (square: string): void => {
    const erases = tool === ERASER || readPieces(fen).get(square) === tool;
    if (tool !== MOVE_TOOL) put([[square, erases ? undefined : tool]]);
  };
  const goTo = (path: string) => () =>
    navigate(addressOf(path, { variant: variant.name, fen: position?.fen }));

  return (
    <div class="table study">
      <h1 class="unseen">Board editor</h1>
      <Board
        fen={fen}
        orientation={bottom}
        player={tool === MOVE_TOOL ? 'both' : undefined}
        onMove={move}
        onPress={paint}
        onRemove={(square) => put([[square, undefined]])}
      />
      <div class="panel card stack">
        <Palette variant={variant} tool={tool} onChange={setTool} />
        <Choice<Color>
          legend="To move"
          options={[
            ['white', 'White'],
            ['black', 'Black'],
          ]}
          value={side}
          onChange={(color) => compose(readPieces(fen), color)}
        />
        {variant.series && (
          <label>
            Moves in this series
            <input
              type="number"
              min={1}
              max={999}
              value={number}
              onChange={(event) =>
                compose(readPieces(fen), side, event.currentTarget.valueAsNumber)
              }
            />
          </label>
        )}
        <div class="actions">
          <button onClick={() => type(variant.start)}>Usual start</button>
          <button onClick={() => compose(new Map())}>Clear</button>
          <button onClick={() => setBottom(bottom === 'white' ? 'black' : 'white')}>Flip</button>
        </div>
        <label>
          FEN
          <input
            value={text}
            spellcheck={false}
            onInput={(event) => type(event.currentTarget.value)}
          />
        </label>
        <Failure text={error} />
        <div class="actions">
          <button class="primary" disabled={!position} onClick={goTo('/')}>
            Play from here
          </button>
          <button disabled={!position} onClick={goTo('/analysis')}>
            Analyse
          </button>
        </div>
        <SavedStart variant={variant} fen={position?.fen} />
        <Choice
          legend="Game"
          options={variants.map(({ name, title }) => [name, title])}
          value={variant.name}
          onChange={(name) => navigate(addressOf('/editor', { variant: name }))}
        />
      </div>
    </div>
  );
}
