import type { JSX } from 'preact';
import { useSession } from '../api/session';
import { navigate } from './router';
import { Choice } from './widgets';

// Goes to the same page for another variant, whose name is added to `address`.
export function VariantChoice({ value, address }: { value: string; address: string }): JSX.Element {
  const options = useSession().variants.map(({ name, title }): [string, string] => [name, title]);
  return (
    <Choice
      legend="Game"
      options={options}
      isGrid
      value={value}
      onChange={(name) => navigate(address + name)}
    />
  );
}
