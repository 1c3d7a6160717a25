// The board's Notes panel: the comments, marks, arrows and circles of the current move.
import type { JSX } from 'preact';
import { useId, useState } from 'preact/hooks';
import { variantNamed } from '../api/session';
import { BRUSHES } from '../board/shapes';
import type { Notebook } from '../studies/notebook';
import { textOf, withText } from '../tree/comment';
import {
  MAX_NAGS,
  MOVE_GLYPHS,
  POSITION_GLYPHS,
  REMARK_GLYPHS,
  withNagToggled,
} from '../tree/glyphs';
import type { Glyph } from '../tree/glyphs';
import { numberOf } from '../tree/rows';
import type { Drawing } from './use-drawing';

const MAX_TYPED_COMMENT = 100_000;

interface FieldProps {
  notebook: Notebook;
  part: 'comment' | 'preface';
  label: string;
}

function CommentField({ notebook: { cursor, edit }, part, label }: FieldProps): JSX.Element {
  const { node } = cursor;
  const id = useId();
  // The tree has the text trimmed, so the field keeps what was typed for as long as they agree.
  const [typed, setTyped] = useState('');
  const kept = textOf(node[part]);
  const type = (text: string): void => {
    setTyped(text);
    if (text.trim() !== kept) edit(() => (node[part] = withText(node[part], text.trim())), id);
  };
  return (
    <div>
      <label for={id}>{label}</label>
      <textarea
        id={id}
        name={part}
        rows={part === 'comment' ? 4 : 2}
        maxLength={MAX_TYPED_COMMENT}
        value={typed.trim() === kept ? typed : kept}
        onInput={(event) => type(event.currentTarget.value)}
        onKeyDown={(event) => event.key === 'Escape' && event.currentTarget.blur()}
      />
    </div>
  );
}

function Glyphs(props: { notebook: Notebook; legend: string; glyphs: Glyph[] }): JSX.Element {
  const { cursor, edit } = props.notebook;
  const { node } = cursor;
  return (
    <fieldset class="toggles">
      <legend>{props.legend}</legend>
      {props.glyphs.map(({ nag, sign, name }) => {
        const nags = withNagToggled(node.nags ?? [], nag);
        return (
          <button
            key={nag}
            title={name}
            aria-label={name}
            aria-pressed={!!node.nags?.includes(nag)}
            data-mark={nag}
            disabled={!node.parent || nags.length > MAX_NAGS}
            onClick={() => edit(() => (node.nags = nags.length > 0 ? nags : undefined))}
          >
            {sign}
          </button>
        );
      })}
    </fieldset>
  );
}

function Pens({ drawing: { pen, setPen, erase } }: { drawing: Drawing }): JSX.Element {
  return (
    <div>
      <fieldset class="toggles">
        <legend>Arrows and circles</legend>
        {BRUSHES.map((brush) => (
          <button
            key={brush}
            title={`Draw in ${brush}`}
            aria-label={`Draw in ${brush}`}
            aria-pressed={pen === brush}
            onClick={() => setPen(pen === brush ? undefined : brush)}
          >
            <span class={`ink ${brush}`} />
          </button>
        ))}
        <button
          title="Erase this position's arrows and circles"
          aria-disabled={!erase}
          onClick={erase}
        >
          Erase
        </button>
      </fieldset>
      <small>
        {pen
          ? 'Press two squares for an arrow, or one twice for a circle. To move pieces, press the colour again.'
          : 'Choose a colour, or drag with the right button. Shift, Alt or both change its colour.'}
      </small>
    </div>
  );
}

export function NotesPanel(props: { notebook: Notebook; drawing: Drawing }): JSX.Element {
  const { notebook, drawing } = props;
  const { node } = notebook.cursor;
  const move = `${numberOf(node, variantNamed(notebook.tree.variant).series)} ${node.san}`;
  const field = (part: FieldProps['part'], label: string): JSX.Element => (
    <CommentField key={part + node.fen} notebook={notebook} part={part} label={label} />
  );
  return (
    <>
      {field('comment', node.parent ? `Comment after ${move}` : 'Comment on the start')}
      <Glyphs notebook={notebook} legend="The move" glyphs={MOVE_GLYPHS} />
      <Glyphs notebook={notebook} legend="The position" glyphs={POSITION_GLYPHS} />
      <Pens drawing={drawing} />
      <Glyphs notebook={notebook} legend="Remarks" glyphs={REMARK_GLYPHS} />
      {node.parent && field('preface', `Comment before ${move}`)}
    </>
  );
}
