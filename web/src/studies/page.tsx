// The player's studies, and the boards that were saved without a name.
import type { ComponentChildren, JSX } from 'preact';
import { useState } from 'preact/hooks';
import { call } from '../api/connection';
import { useSession, variantNamed } from '../api/session';
import type { StudySummary } from '../api/studies';
import { useAnswer, useAttempt, useTitle } from '../common/hooks';
import { addressOf, navigate } from '../common/router';
import { Choice, Failure } from '../common/widgets';
import { counted } from '../common/wording';
import { freshTree } from '../tree/load';
import { studyAddress } from './address';
import { createStudy } from './edits';
import { ImportForm } from './import-form';
import { copyOf, saveEverything, unsavedStudies } from './shelf';
import { snapshotOf } from './snapshot';
import { Fold, NameForm, deleteAfterAsking } from './widgets';

function detailsOf({ variant, is_board, chapter_count, share, updated }: StudySummary): string {
  return [
    variant && variantNamed(variant).title,
    !is_board && counted(chapter_count, 'chapter'),
    share && 'shared',
    new Date(updated).toLocaleString(undefined, { dateStyle: 'medium', timeStyle: 'short' }),
  ]
    .filter(Boolean)
    .join(' · ');
}

function Row(props: { study: StudySummary; onDeleted: () => void }): JSX.Element {
  const { id, name, is_board } = props.study;
  const [failure, attempt] = useAttempt();
  const remove = async (): Promise<void> => {
    if (await deleteAfterAsking(copyOf(id), name)) props.onDeleted();
  };
  return (
    <li>
      <a href={studyAddress({ id, isBoard: is_board })}>
        <strong>{name}</strong>
        <small>{detailsOf(props.study)}</small>
      </a>
      <Failure text={failure} />
      {!is_board && (
        <a class="button" aria-label={`Drill ${name}`} href={addressOf('/drill', { study: id })}>
          Drill
        </a>
      )}
      <button aria-label={`Delete ${name}`} onClick={() => attempt(remove)}>
        Delete
      </button>
    </li>
  );
}

interface Listing {
  boards: StudySummary[];
  more: boolean;
}

async function listBoards(pages: number, reviews: boolean): Promise<Listing> {
  const listing: Listing = { boards: [], more: true };
  for (let page = 0; page < pages && listing.more; page++) {
    const { boards, more } = await call('boards', { offset: listing.boards.length, reviews });
    Object.assign(listing, { boards: [...listing.boards, ...boards], more });
  }
  return listing;
}

interface Shelves {
  studies: StudySummary[];
  boards: Listing;
  reviews: Listing;
}

async function listed(pages: number): Promise<Shelves> {
  await saveEverything();
  const { studies } = await call('studies', {});
  return {
    studies,
    boards: await listBoards(pages, false),
    reviews: await listBoards(pages, true),
  };
}

function Shelf(props: { title: JSX.Element; children: ComponentChildren }): JSX.Element {
  return (
    <section class="card">
      {props.title}
      {props.children}
    </section>
  );
}

// Work that the server has refused, and a reader's notes on shared studies.
function Unsaved(): JSX.Element | null {
  const labels = unsavedStudies(useSession().key);
  if (!labels[0]) return null;
  return (
    <Shelf title={<h2>Changes that only this browser has</h2>}>
      <ul class="games">
        {labels.map((label) => (
          <li key={label.id}>
            <a href={studyAddress(label)}>
              <strong>{label.name}</strong>
              <small>{label.isOwn ? 'Not saved yet' : 'Your notes on a shared study'}</small>
            </a>
          </li>
        ))}
      </ul>
    </Shelf>
  );
}

function Lists(): JSX.Element {
  const [pages, setPages] = useState(1);
  const [deleted, setDeleted] = useState(0);
  const [shelves, setShelves] = useState<Shelves>();
  const { error } = useAnswer(() => listed(pages).then(setShelves), [pages, deleted]);
  const rows = (studies: StudySummary[] | undefined, whenEmpty?: string): JSX.Element => (
    <ul class="games">
      {studies?.length === 0 && <li class="quiet">{whenEmpty}</li>}
      {studies?.map((study) => (
        <Row key={study.id} study={study} onDeleted={() => setDeleted((count) => count + 1)} />
      ))}
    </ul>
  );
  const older = (listing: Listing | undefined, label: string): ComponentChildren =>
    listing?.more && <button onClick={() => setPages(pages + 1)}>{label}</button>;
  return (
    <div class="stack">
      {(shelves || error) && <Unsaved />}
      <Shelf title={<h1>Your studies</h1>}>
        <Failure text={error} />
        {rows(shelves?.studies, 'None yet. Begin one, or import one from lichess.')}
      </Shelf>
      <Shelf title={<h2>Recent boards</h2>}>
        {rows(shelves?.boards.boards, 'Whatever you do on the analysis board is kept here.')}
        {older(shelves?.boards, 'Older boards')}
        {shelves?.reviews.boards[0] && (
          <Fold title="Games that you have only reviewed">
            {rows(shelves.reviews.boards)}
            {older(shelves.reviews, 'Older games')}
          </Fold>
        )}
      </Shelf>
    </div>
  );
}

function NewStudy(): JSX.Element {
  const { variants } = useSession();
  const [variant, setVariant] = useState(variantNamed(undefined).name);
  const create = async (name: string): Promise<void> => {
    const first = snapshotOf(await freshTree(variant), { name: '', rank: 0, orientation: 'white' });
    navigate(studyAddress(createStudy([first], name).label));
  };
  return (
    <section class="card stack">
      <h2>Begin or import a study</h2>
      <Choice
        legend="Game"
        options={variants.map(({ name, title }) => [name, title])}
        isGrid
        value={variant}
        onChange={setVariant}
      />
      <NameForm label="Name" action="New study" suggestion="Untitled study" onSubmit={create} />
      <ImportForm variant={variant}>It may be a lichess study, games or an EPD file.</ImportForm>
    </section>
  );
}

export function StudiesPage(): JSX.Element {
  useTitle('Studies');
  return (
    <div class="columns">
      <Lists />
      <NewStudy />
    </div>
  );
}
