import type { JSX } from 'preact';
import { variantNamed } from '../api/session';
import { useLoaded, useTitle } from '../common/hooks';
import { PageFailure } from '../common/widgets';
import { openAddress, replay } from '../tree/load';
import { endOf } from '../tree/tree';
import { Openings } from './openings';
import { Trainer } from './trainer';
import type { KeptTraining, TrainerProps } from './trainer';

async function openTraining(): Promise<TrainerProps> {
  const { moves = [], trainee } = JSON.parse(
    (history.state as string | null) ?? '{}',
  ) as KeptTraining;
  const { tree } = await openAddress();
  const start = endOf(tree.root);
  await replay(tree, start, moves);
  return { tree, start, trainee };
}

export function TrainerPage(): JSX.Element {
  useTitle('Train a win');
  const { value: source, error } = useLoaded(openTraining);
  if (!source) return <PageFailure text={error} />;
  if (!variantNamed(source.tree.variant).solver)
    return <PageFailure text="Only wins in Losing Chess can be trained." />;
  return (
    <div class="table study solve">
      <h1 class="unseen">Train a win</h1>
      <Trainer {...source} />
      <div class="card below">
        <Openings />
      </div>
    </div>
  );
}
