// "Is this series safe?": the mate that it allows or how far it is proved safe, and the threats.
import type { JSX } from 'preact';
import type { Safety, Series } from '../api/types';
import { Failure } from '../common/widgets';
import { counted, titleOf } from '../common/wording';
import type { SafetyCheck } from './use-safety';

function verdictText(safety: Safety, subject: string): [string, string] {
  const { verdict, none_within, series, san } = safety;
  const attacker = titleOf(safety.attacker);
  if (verdict === 'mate') return [`${subject} allows mate:`, san.join(' ')];
  if (verdict === 'none')
    return [`${subject} is proved safe.`, `${attacker} has no mate in series ${series}.`];
  if (none_within === 0) return [`${subject} is not proved safe.`, 'No mate was found.'];
  return [
    `${subject} is proved safe only up to ${none_within} of ${attacker}'s ${series} moves.`,
    'No longer mate was found.',
  ];
}

function marginText({ series, mates_last }: Safety, { moves }: Series): string {
  const spare = series - moves.length;
  if (spare < 0) return `${-spare} too many`;
  if (spare === 0) return 'just in time';
  return mates_last ? `with ${spare} to wait` : `${spare} to spare`;
}

function Threats({ check, safety }: { check: SafetyCheck; safety: Safety }): JSX.Element {
  const { threats, attacker, series } = safety;
  if (threats.length === 0) return <small>No threat was found.</small>;
  return (
    <>
      <small>
        Threats of {titleOf(attacker)}, whose next series has {series} moves:
      </small>
      <div class="series-list" role="group" aria-label="Threats">
        {threats.map((threat, index) => (
          <button
            key={index}
            aria-current={threat === check.shown}
            onClick={() => check.show(threat)}
          >
            <strong>
              {counted(threat.moves.length, 'move')}, {marginText(safety, threat)}:
            </strong>{' '}
            {threat.san.join(' ')}
          </button>
        ))}
      </div>
    </>
  );
}

export function SafetyReport({ check }: { check: SafetyCheck }): JSX.Element | null {
  const { question, safety, error } = check;
  if (!question) return null;
  if (error) return <Failure text={error} />;
  const [headline, detail] = safety ? verdictText(safety, question.subject) : [];
  return (
    <div class={`safety stack ${safety?.verdict === 'mate' ? 'threat-card' : ''}`}>
      <p role="status">
        <strong class={safety?.verdict === 'none' ? 'solved' : ''}>{headline}</strong>{' '}
        {detail ?? 'Looking for mates…'}
      </p>
      {safety && <Threats check={check} safety={safety} />}
    </div>
  );
}
