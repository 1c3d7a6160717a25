// A table with a row for each move, which a click plays and the pointer shows on the board.
import type { JSX } from 'preact';
import type { Move } from '../api/types';

export interface MoveHandlers {
  onChoose: (uci: string) => void;
  onPoint: (uci?: string) => void;
}

interface Props<Row> extends MoveHandlers {
  headings: string[];
  rows: Row[];
  cells: (row: Row) => JSX.Element;
  total?: JSX.Element | false; // the cells of a last row, for all moves together
}

export function MoveTable<Row extends Move>(props: Props<Row>): JSX.Element {
  const { headings, rows, cells, total, onChoose, onPoint } = props;
  const leave = (): void => onPoint(undefined);
  return (
    <table class="move-table" hidden={rows.length === 0 && !total}>
      <thead>
        <tr>
          {['Move', ...headings].map((heading) => (
            <th key={heading} scope="col">
              {heading}
            </th>
          ))}
        </tr>
      </thead>
      <tbody>
        {/* Keyed by place, so that the keyboard's focus stays in the table. */}
        {rows.map((row, index) => (
          <tr
            key={index}
            onClick={() => onChoose(row.uci)}
            onPointerMove={() => onPoint(row.uci)}
            onPointerLeave={leave}
          >
            <th scope="row">
              <button class="move" onFocus={() => onPoint(row.uci)} onBlur={leave}>
                {row.san}
              </button>
            </th>
            {cells(row)}
          </tr>
        ))}
      </tbody>
      {total && (
        <tfoot>
          <tr>
            <th scope="row">All</th>
            {total}
          </tr>
        </tfoot>
      )}
    </table>
  );
}
