// Small components of the study panel and the list of studies.
import type { ComponentChildren, JSX } from 'preact';
import { useState } from 'preact/hooks';
import { MAX_STUDY_NAME } from '../api/studies';
import { useAttempt } from '../common/hooks';
import { pressesHaveStopped } from '../common/second-press';
import { Failure } from '../common/widgets';
import { asName } from './naming';
import type { StudyCopy } from './study-copy';

export function Fold({
  title,
  children,
}: {
  title: string;
  children: ComponentChildren;
}): JSX.Element {
  return (
    <details class="fold">
      <summary>{title}</summary>
      <div class="stack">{children}</div>
    </details>
  );
}

interface NameFormProps {
  label: string;
  action: string;
  name?: string; // as it is now
  suggestion?: string; // for a field that is left empty
  onSubmit: (name: string) => Promise<unknown>;
}

export function NameForm(props: NameFormProps): JSX.Element {
  const { label, action, name = '', suggestion = '', onSubmit } = props;
  const [typed, setTyped] = useState<string>();
  const [failure, attempt] = useAttempt();
  const chosen = asName(typed ?? name) || suggestion;
  const submit = (event: Event): void => {
    event.preventDefault();
    void attempt(() => onSubmit(chosen).then(() => setTyped(undefined)));
  };
  return (
    <form onSubmit={submit}>
      <div class="row">
        <label class="grow">
          {label}
          <input
            type="text"
            autocomplete="off"
            maxLength={MAX_STUDY_NAME}
            placeholder={suggestion}
            value={typed ?? name}
            onInput={(event) => setTyped(event.currentTarget.value)}
          />
        </label>
        <button disabled={!chosen || chosen === name}>{action}</button>
      </div>
      <Failure text={failure} />
    </form>
  );
}

export async function confirmed(question: string): Promise<boolean> {
  await pressesHaveStopped();
  return confirm(question);
}

// Returns whether the user has gone through with it.
export async function deleteAfterAsking(study: StudyCopy, name: string): Promise<boolean> {
  if (
    !(await confirmed(`Delete “${name}” with all its moves and comments? This cannot be undone.`))
  )
    return false;
  await study.delete();
  return true;
}
