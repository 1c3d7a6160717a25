// How each import is getting on, and what came of it.
import type { JSX } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import { useSession } from '../api/session';
import { useStore } from '../common/storage';
import { Failure } from '../common/widgets';
import { counted } from '../common/wording';
import { ENCODINGS } from '../studies/files';
import { imports, startImport } from './imports';
import type { Import, ImportSource, ImportState } from './imports';
import { Select } from './widgets';

// The server's advice for text in another encoding names this flag.
const isEncodingFailure = ({ failure }: ImportState): boolean => !!failure?.includes('--encoding');

function Countdown({ until }: { until: number }): JSX.Element {
  const [, redraw] = useState({});
  useEffect(() => {
    const timer = setInterval(() => redraw({}), 500);
    return () => clearInterval(timer);
  }, []);
  const seconds = Math.max(0, Math.ceil((until - Date.now()) / 1000));
  return <p role="timer">Lichess asks for a pause. Going on in {seconds} s.</p>;
}

function countsText(state: ImportState): string {
  const { stage, games, added, duplicates, refused, failure, isUnsure } = state;
  if (stage === 'running' && games) return `${counted(games, 'game')} read…`;
  if (stage === 'waiting') return 'Waiting for its turn.';
  if (added + duplicates + refused === 0 && !isUnsure) {
    if (stage === 'running') return 'Reading…';
    return stage === 'ended' && !failure ? 'No games were found.' : 'Nothing was added.';
  }
  const parts = [
    `${isUnsure ? 'At least ' : ''}${counted(added, 'game')} added${failure && added > 0 ? ' and kept' : ''}`,
    duplicates > 0 && `${duplicates.toLocaleString()} there already`,
    refused > 0 && `${refused.toLocaleString()} refused`,
  ];
  return `${parts.filter(Boolean).join(', ')}.`;
}

function Refusals({ refused, refusals }: ImportState): JSX.Element {
  return (
    <details open={refused <= 3}>
      <summary>
        {refused > refusals.length ? `The first ${refusals.length} refused games` : 'Refused games'}
      </summary>
      <ul class="refusals" tabIndex={0} aria-label="Refused games">
        {refusals.map((cause, index) => (
          <li key={index}>{cause}</li>
        ))}
      </ul>
    </details>
  );
}

// What ended an import early, with the way to go on.
function Remedy({ job }: { job: Import }): JSX.Element {
  const { source, value: state } = job;
  const again = (changed: ImportSource): void => {
    job.dismiss();
    startImport(job.name, changed, job.key);
  };
  if ('text' in source && isEncodingFailure(state)) {
    const { text, format } = source;
    const choose = (encoding: string): void =>
      again({ text, format: { ...format, encoding: encoding === 'mixed' ? undefined : encoding } });
    return (
      <>
        <Failure text={`This is not ${format.encoding?.toUpperCase() ?? 'UTF-8'} text.`} />
        <Select
          label="Choose the file’s encoding"
          options={[['', '…'], ...ENCODINGS.slice(1), ['mixed', 'UTF-8 with some faulty letters']]}
          onChange={choose}
        />
      </>
    );
  }
  return (
    <>
      <Failure text={state.stage === 'ended' ? `Not finished: ${state.failure}` : ''} />
      <button onClick={() => again(source)}>
        {state.stage === 'ended' ? 'Try again' : 'Go on'}
      </button>
    </>
  );
}

function ImportRow({ job }: { job: Import }): JSX.Element {
  const state = useStore(job);
  const { stage, share, resumesAt, refused, failure } = state;
  return (
    <li class="stack">
      <div class="row">
        <strong class="grow wraps">{job.name}</strong>
        {job.isOver ? (
          <button class="plain" aria-label={`Close ${job.name}`} onClick={() => job.dismiss()}>
            ×
          </button>
        ) : (
          <button onClick={() => job.stop()}>Stop</button>
        )}
      </div>
      {stage === 'running' && <progress aria-label={`Import of ${job.name}`} value={share} />}
      {stage === 'running' && resumesAt && <Countdown until={resumesAt} />}
      <p role="status" aria-busy={!job.isOver} hidden={stage === 'running' && !!resumesAt}>
        {stage === 'stopped' && 'Stopped. '}
        {countsText(state)}
      </p>
      {refused > 0 && <Refusals {...state} />}
      {(stage === 'stopped' || (stage === 'ended' && failure)) && <Remedy job={job} />}
    </li>
  );
}

export function ImportStatus(): JSX.Element | null {
  const { key } = useSession();
  const jobs = useStore(imports).filter((job) => job.key === key);
  if (jobs.length === 0) return null;
  return (
    <ul class="imports" aria-label="Imports">
      {jobs.map((job) => (
        <ImportRow key={job.id} job={job} />
      ))}
    </ul>
  );
}
