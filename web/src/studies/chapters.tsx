// A study's chapters: the list, and the ways to add, change and delete them.
import type { JSX } from 'preact';
import { useLayoutEffect, useRef } from 'preact/hooks';
import { useSession } from '../api/session';
import { useAttempt, useShortcuts } from '../common/hooks';
import { Choice, Failure, SIDES } from '../common/widgets';
import { freshTree, treeOfFen } from '../tree/load';
import type { Tree } from '../tree/tree';
import { addChapters, changeHeading, deleteChapter, moveChapter } from './edits';
import type { Notebook } from './notebook';
import { snapshotOf } from './snapshot';
import { NameForm, confirmed } from './widgets';

type Props = { notebook: Notebook };

// The chapter before (-1) or after (1), as something to do.
function turning({ study, chapter, open }: Notebook, step: number): (() => void) | undefined {
  const { chapters } = study;
  const other = chapters[chapters.indexOf(chapter) + step];
  return other && (() => open(other));
}

// These are beside the moves, so that they work whichever panel is open.
export function ChapterStepper({ notebook }: Props): JSX.Element {
  const [previous, next] = [turning(notebook, -1), turning(notebook, 1)];
  useShortcuts({ p: previous, n: next });
  const button = (label: string, sign: string, turn?: () => void): JSX.Element => (
    <button title={label} aria-label={label} aria-disabled={!turn} data-repeats onClick={turn}>
      {sign}
    </button>
  );
  return (
    <>
      {button('Previous chapter (p)', '‹', previous)}
      {button('Next chapter (n)', '›', next)}
    </>
  );
}

export function ChapterList({ notebook }: Props): JSX.Element {
  const { study, chapter, open } = notebook;
  const { chapters } = study;
  const list = useRef<HTMLOListElement>(null);
  useLayoutEffect(() => {
    const [box, row] = [
      list.current,
      list.current?.querySelector<HTMLElement>('[aria-current=true]'),
    ];
    if (!box || !row) return;
    const lowest = row.offsetTop + 2 * row.offsetHeight - box.clientHeight;
    box.scrollTop = Math.min(Math.max(box.scrollTop, lowest), row.offsetTop - row.offsetHeight);
    if (box.contains(document.activeElement)) row.focus({ preventScroll: true });
  }, [chapter, chapters.indexOf(chapter)]);
  const step = (event: KeyboardEvent): void => {
    if (event.key !== 'ArrowUp' && event.key !== 'ArrowDown') return;
    event.preventDefault();
    turning(notebook, event.key === 'ArrowUp' ? -1 : 1)?.();
  };
  return (
    <ol class="chapters" aria-label="Chapters" ref={list} onKeyDown={step}>
      {chapters.map((other) => (
        <li key={other.id}>
          <button
            aria-current={other === chapter}
            tabIndex={other === chapter ? 0 : -1}
            data-repeats
            onClick={() => open(other)}
          >
            {other.heading?.name}
          </button>
        </li>
      ))}
    </ol>
  );
}

export function ChapterSettings({ notebook: { study, chapter } }: Props): JSX.Element {
  const [failure, attempt] = useAttempt();
  const { chapters } = study;
  const remove = async (): Promise<void> => {
    const question = `Delete the chapter “${chapter.heading?.name}”? Undo brings it back only until this page is reloaded.`;
    if (await confirmed(question)) await deleteChapter(study, chapter);
  };
  const mover = (label: string, step: number): JSX.Element => (
    <button
      aria-disabled={!chapters[chapters.indexOf(chapter) + step]}
      data-repeats
      onClick={() => attempt(() => moveChapter(study, chapter, step))}
    >
      {label}
    </button>
  );
  return (
    <>
      <NameForm
        key={chapter.id}
        label="Chapter's name"
        action="Rename chapter"
        name={chapter.heading?.name}
        onSubmit={(name) => changeHeading(study, chapter, { name })}
      />
      <Choice
        legend="Orientation"
        options={SIDES}
        value={chapter.now?.orientation ?? 'white'}
        onChange={(orientation) => attempt(() => changeHeading(study, chapter, { orientation }))}
      />
      <div class="actions">
        {mover('Earlier', -1)}
        {mover('Later', 1)}
        <button disabled={!chapters[1]} onClick={() => attempt(remove)}>
          Delete chapter
        </button>
      </div>
      <Failure text={failure} />
    </>
  );
}

export function NewChapter({ notebook }: Props): JSX.Element {
  const { study, tree, cursor, bottom, open } = notebook;
  const { variant, ten_series } = tree;
  const [failure, attempt] = useAttempt();
  const add = (start: () => Promise<Tree>) => () =>
    attempt(async () => {
      const heading = { name: '', rank: 0, orientation: bottom };
      open(addChapters(study, [snapshotOf(await start(), heading)]));
    });
  return (
    <>
      <button onClick={add(() => treeOfFen({ variant, ten_series, fen: cursor.node.fen }))}>
        From this position
      </button>
      <fieldset class="blank-chapters">
        <legend>From the start of</legend>
        {useSession().variants.map(({ name, title }) => (
          <button key={name} onClick={add(() => freshTree(name))}>
            {title}
          </button>
        ))}
      </fieldset>
      <Failure text={failure} />
    </>
  );
}
