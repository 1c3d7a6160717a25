import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import { openAddress } from '../analysis/load';
import type { Opening } from '../analysis/load';
import { variantNamed } from '../api/session';
import { useAnswer, useTitle } from '../common/hooks';
import { PageFailure } from '../common/widgets';
import { Explorer } from './explorer';
import { Openings } from './openings';
import { Trainer } from './trainer';

export function SolvePage({ rest }: { rest: string }): JSX.Element {
  const [title, Tool] = rest === 'train' ? ['Train a win', Trainer] : ['Solve', Explorer];
  useTitle(title);
  const [opening, setOpening] = useState<Opening>();
  const { error } = useAnswer(() => (opening ? undefined : openAddress().then(setOpening)), []);
  if (!opening) return <PageFailure text={error} />;
  if (variantNamed(opening.tree.variant).series)
    return <PageFailure text="Only Losing Chess can be solved." />;
  return (
    <div class="table study solve">
      <h1 class="unseen">{title}</h1>
      <Tool tree={opening.tree} />
      <Openings />
    </div>
  );
}
