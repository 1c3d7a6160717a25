import type { JSX } from 'preact';
import { variantNamed } from '../api/session';
import { useLoaded, useTitle } from '../common/hooks';
import { PageFailure } from '../common/widgets';
import { openAddress } from '../tree/load';
import { Explorer } from './explorer';
import { Openings } from './openings';
import { Trainer } from './trainer';

export function SolvePage({ rest }: { rest: string }): JSX.Element {
  const [title, Tool] = rest === 'train' ? ['Train a win', Trainer] : ['Solve', Explorer];
  useTitle(title);
  const { value: source, error } = useLoaded(openAddress);
  if (!source) return <PageFailure text={error} />;
  if (!variantNamed(source.tree.variant).solver)
    return <PageFailure text="Only Losing Chess can be solved." />;
  return (
    <div class="table study solve">
      <h1 class="unseen">{title}</h1>
      <Tool tree={source.tree} />
      <Openings />
    </div>
  );
}
