import type { JSX } from 'preact';
import { variantNamed } from '../api/session';
import { useLoaded, useTitle } from '../common/hooks';
import { PageFailure } from '../common/widgets';
import { openAddress } from '../tree/load';
import { Openings } from './openings';
import { Trainer } from './trainer';

export function TrainerPage(): JSX.Element {
  useTitle('Train a win');
  const { value: source, error } = useLoaded(openAddress);
  if (!source) return <PageFailure text={error} />;
  if (!variantNamed(source.tree.variant).solver)
    return <PageFailure text="Only wins in Losing Chess can be trained." />;
  return (
    <div class="table study solve">
      <h1 class="unseen">Train a win</h1>
      <Trainer tree={source.tree} />
      <div class="card below">
        <Openings />
      </div>
    </div>
  );
}
