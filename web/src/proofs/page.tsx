// The store of proofs.
import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import { call } from '../api/connection';
import type { StoredProof } from '../api/proofs';
import { useAttempt, useLoaded, useTitle } from '../common/hooks';
import { fenFields } from '../common/notation';
import { addressOf, queryValue, useKeptAddress } from '../common/router';
import { Choice, Failure, announce } from '../common/widgets';
import { counted, messageOf, titleOf } from '../common/wording';
import { Diagram } from '../board/diagram';
import { useLive, useScrollReturn } from '../library/live';
import { FilesButton, Pager, isConfirmed } from '../library/widgets';
import { verdictText, winnerOf } from '../solve/wording';
import { addProof, downloadProof } from './files';
import { openingLines, placementOf } from './openings';

const PAGE_PROOFS = 50; // as the server sends them

type Order = 'newest' | 'largest';

const ORDERS: [Order, string][] = [
  ['newest', 'Newest'],
  ['largest', 'Largest'],
];
const OWNERS = { own: 'the host’s', visitors: 'a visitor’s', 'built-in': 'built in' };

interface RowProps {
  proof: StoredProof;
  moves?: string;
  onRemoved?: () => void; // where proofs may be removed
}

function ProofRow({ proof, moves, onRemoved }: RowProps): JSX.Element {
  const { id, fen, nodes, owner, needs_tables } = proof;
  const [failure, attempt] = useAttempt();
  const { side } = fenFields(fen);
  const value = { ...proof, proof_nodes: nodes, table: null };
  const winner = winnerOf(value, side);
  const line = moves ? { moves } : { fen };
  const board = addressOf('/solve', { ...line, color: winner });
  const remove = async (): Promise<void> => {
    if (!(await isConfirmed('Remove this proof, with every position that it proves?'))) return;
    await call('proof_remove', { proof: id });
    announce('Proof removed');
    onRemoved?.();
  };
  return (
    <li>
      <Diagram fen={fen} orientation={winner ?? side} href={board} />
      <div class="stack grow">
        <h3>
          <a href={board}>
            {moves && `1. ${moves}: `}
            {verdictText(value, side)}
          </a>
        </h3>
        <small>
          {titleOf(side)} to move · {counted(nodes, 'position')} · {OWNERS[owner]}
          {proof.subproof && ' · part of a longer solve'}
          {needs_tables && ' · needs the endgame tables'}
        </small>
        <div class="links">
          {winner && <a href={addressOf('/drill', { ...line, proof: '1' })}>Drill</a>}
          <button onClick={() => attempt(() => downloadProof(id))}>Download</button>
          {onRemoved && owner !== 'built-in' && (
            <button onClick={() => attempt(remove)}>Remove</button>
          )}
        </div>
        <Failure text={failure} />
      </div>
    </li>
  );
}

interface Addition {
  text: string;
  isFailure?: boolean;
}

// A bad file is named, and the others are still added.
function useAdding(onAdded: () => void): [Addition[], (files: File[]) => Promise<void>] {
  const [notes, setNotes] = useState<Addition[]>([]);
  const add = async (files: File[]): Promise<void> => {
    const done: Addition[] = [];
    for (const file of files) {
      setNotes([...done, { text: `${file.name}: checking…` }]);
      const note = await addProof(file).then(
        (isNew) => ({ text: isNew ? 'checked and added' : 'in the store already' }),
        (error) => ({ text: messageOf(error), isFailure: true }),
      );
      done.push({ ...note, text: `${file.name}: ${note.text}` });
    }
    setNotes(done);
    onAdded();
  };
  return [notes, add];
}

interface Place {
  order: Order;
  page: number; // from 1
}

function usePlace(): [Place, (place: Place) => void] {
  const [place, setPlace] = useState<Place>(() => ({
    order: queryValue('order') === 'largest' ? 'largest' : 'newest',
    page: +(/^[1-9]\d{0,6}$/.exec(queryValue('page') ?? '') ?? 1),
  }));
  const order = place.order === 'newest' ? undefined : place.order;
  const page = place.page > 1 ? String(place.page) : undefined;
  useKeptAddress(addressOf('/proofs', { order, page }).replace(/\?$/, ''));
  return [place, setPlace];
}

function ProofPager(props: { place: Place; total: number; go: (to: Place) => void }): JSX.Element {
  const { place, total, go } = props;
  const pages = Math.ceil(total / PAGE_PROOFS);
  const to = (page: number) => () => go({ ...place, page });
  return (
    <Pager
      back={place.page > 1 ? to(Math.max(1, Math.min(place.page - 1, pages))) : undefined}
      next={place.page < pages ? to(place.page + 1) : undefined}
      text={`Page ${place.page} of ${pages}`}
    />
  );
}

export function ProofsPage(): JSX.Element {
  useTitle('Proofs');
  const [place, go] = usePlace();
  const { order, page } = place;
  const offset = (page - 1) * PAGE_PROOFS;
  const { value, error, isStale } = useLive(() => call('proofs', { order, offset }), [place]);
  const { value: lines } = useLoaded(openingLines);
  const [additions, add] = useAdding(() => go({ order: 'newest', page: 1 }));
  return (
    <section class="narrow card stack proofs" onClick={useScrollReturn(!!value)}>
      <div class="heading">
        <h1>{value ? counted(value.total, 'proof') : 'Proofs'}</h1>
        <Choice
          legend="Order"
          options={ORDERS}
          value={order}
          onChange={(chosen) => go({ order: chosen, page: 1 })}
        />
        {value?.may_change && <FilesButton onChoose={add}>Add proofs</FilesButton>}
      </div>
      <p class="quiet">
        Whatever is proved in Losing Chess, <a href="/solve">on the board</a> or in a review, is
        checked and kept here. The engine, the solver and the drills know all of its positions.
      </p>
      <div role="status" hidden={additions.length === 0}>
        {additions.map(({ text, isFailure }) => (
          <p key={text} class={isFailure ? 'failure' : 'wraps'}>
            {text}
          </p>
        ))}
      </div>
      <Failure text={error} />
      <ul class="findings paired" aria-label="Proofs" aria-busy={isStale}>
        {value?.proofs.map((proof) => (
          <ProofRow
            key={`${proof.id} ${proof.fen}`}
            proof={proof}
            moves={lines?.get(placementOf(proof.fen))}
            onRemoved={value.may_change ? () => go({ ...place }) : undefined}
          />
        ))}
      </ul>
      {value && <ProofPager place={place} total={value.total} go={go} />}
    </section>
  );
}
