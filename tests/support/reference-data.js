// Tables from independent programs. They are kept beside the checkout, and skipped when absent.
import assert from 'node:assert/strict';
import { existsSync, readFileSync } from 'node:fs';
import { resolve } from 'node:path';
import { test } from 'node:test';

export const DATA = resolve(process.env.TREMOLO_DATA ?? '../shared/data');
const skip = !existsSync(DATA) && `no reference data in ${DATA}`;

// A test that gives `check` the table's rows, as objects. `title` begins with the file's name.
export function testTable(title, check) {
  test(title, { skip }, () => {
    const [name] = title.split(':');
    const [header, ...lines] = readFileSync(`${DATA}/${name}`, 'utf8').trim().split('\n');
    const cells = (line) => line.split('\t').map((cell) => (cell === '-' ? '' : cell));
    const columns = cells(header);
    assert.ok(lines.length > 0);
    check(lines.map((line) => Object.fromEntries(cells(line).map((c, i) => [columns[i], c]))));
  });
}
