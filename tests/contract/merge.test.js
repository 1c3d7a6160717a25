// The three-way merge of a chapter, on random edits. The reference is a chapter as a plain set of
// facts: that a path exists, and that it has a line of comment, an arrow or a NAG.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { buildSync } from 'esbuild';

const contents = "export * from './merge'; export * from './snapshot';";
const stdin = { contents, resolveDir: 'web/src/studies' };
const [bundle] = buildSync({ stdin, bundle: true, format: 'esm', write: false }).outputFiles;
const { bareChapterOf, freeze, merge, snapshotOfChapter, thaw } = await import(
  `data:text/javascript,${encodeURIComponent(bundle.text)}`
);

const ROUNDS = 1500;
let seed = 1;
const below = (count) => (seed = (seed * 48271) % 2147483647) % count;
const anyOf = (items) => items[below(items.length)];

const chapterOf = (nodes) =>
  snapshotOfChapter({ name: 'A', rank: 0, orientation: 'white', tree: { tags: {}, nodes } });

// As after a trip to the server, which shares no objects with the original.
const copied = (snapshot) => snapshotOfChapter(bareChapterOf(snapshot));
const textOf = (snapshot) => JSON.stringify(bareChapterOf(snapshot));

const walk = (node, path = '') => [
  [node, path],
  ...node.children.flatMap((child) => walk(child, path + child.uci)),
];

function factsOf(snapshot) {
  const facts = walk(snapshot.root).flatMap(([{ comment, nags = [] }, path]) => [
    path,
    ...[...(comment?.match(/[tG]\d+/g) ?? []), ...nags].map((note) => `${path} ${note}`),
  ]);
  assert.equal(new Set(facts).size, facts.length, 'nothing is there twice');
  return new Set(facts);
}

let notes = 0;
const some = (note) => Array.from({ length: below(3) }, note);
const addMove = (node) => {
  const uci = anyOf([...'abcd']);
  if (!node.children.some((child) => child.uci === uci))
    node.children.push({ uci, fen: '', parent: node, children: [] });
};
const EDITS = [
  addMove,
  addMove,
  addMove,
  (node) => node.children.splice(below(3), 1),
  (node) => node.children.reverse(),
  (node) => (node.nags = [...new Set(some(() => 1 + below(6)))]),
  (node) => {
    const arrows = some(() => `G${++notes}`).join(',');
    node.comment = some(() => `t${++notes}`).join('\n') + (arrows && ` [%cal ${arrows}]`);
  },
];

function edited(snapshot, count) {
  const tree = thaw(snapshot);
  for (let done = 0; done < count; done++) anyOf(EDITS)(anyOf(walk(tree.root))[0]);
  return freeze(tree, snapshot);
}

function* forks() {
  for (let round = 0; round < ROUNDS; round++) {
    const base = edited(chapterOf([{}]), below(25));
    yield [base, edited(base, 1 + below(5)), copied(edited(base, 1 + below(5)))];
  }
}

test('a merge has all that either side added or both kept, and nothing else', () => {
  for (const versions of forks()) {
    const [base, mine, theirs] = versions.map(factsOf);
    const merged = factsOf(merge(...versions));
    for (const fact of [...mine, ...theirs]) {
      if (!base.has(fact) || (mine.has(fact) && theirs.has(fact)))
        assert.ok(merged.has(fact), fact);
    }
    for (const fact of merged) assert.ok(mine.has(fact) || theirs.has(fact), fact);
  }
});

test('a deletion holds, unless the other side has worked there', () => {
  for (const [base, mine, theirs] of forks()) {
    const [before, kept, other] = [base, mine, theirs].map(factsOf);
    const merged = factsOf(merge(base, mine, theirs));
    const earlier = new Map(walk(copied(base).root).map(([node, path]) => [path, node]));
    const notesIn = (node) => node && `${node.comment} ${node.nags}`;
    const workedOn = walk(theirs.root).filter(
      ([n, path]) => notesIn(n) !== notesIn(earlier.get(path)),
    );
    for (const fact of [...before].filter((old) => !kept.has(old) && other.has(old))) {
      const [path] = fact.split(' ');
      const isSpared = !kept.has(path) && workedOn.some(([, where]) => where.startsWith(path));
      assert.equal(merged.has(fact), isSpared, fact);
    }
  }
});

test('an unchanged side, or the same change twice, adds nothing', () => {
  for (const [base, mine] of forks()) {
    for (const sides of [
      [mine, base],
      [base, mine],
      [mine, mine],
    ])
      assert.equal(textOf(merge(base, ...sides.map(copied))), textOf(mine));
  }
});

test('undo restores the chapter, and keeps what the other side has added since', () => {
  for (const [before, after] of forks()) {
    assert.equal(textOf(merge(after, copied(after), before)), textOf(before));
    const later = copied(edited(after, 3));
    const [known, undone] = [factsOf(after), factsOf(merge(after, later, before))];
    for (const fact of factsOf(later)) assert.ok(known.has(fact) || undone.has(fact), fact);
  }
});

test('an edit of a chapter beats its deletion', () => {
  const [base, changed] = [chapterOf([{}]), chapterOf([{ comment: 'new' }])];
  assert.equal(merge(base, null, changed), changed);
  assert.equal(merge(base, changed, null), changed);
  assert.equal(merge(base, copied(base), null), null);
});

test('a node stays the same object for as long as its path is there', () => {
  for (const [base, , theirs] of forks()) {
    const tree = thaw(base);
    const before = new Map(walk(tree.root).map(([node, path]) => [path, node]));
    assert.equal(textOf(freeze(thaw(theirs, tree), base)), textOf(theirs));
    for (const [node, path] of walk(tree.root)) assert.equal(before.get(path) ?? node, node);
  }
});

test('the longest line does not exhaust the stack', () => {
  const line = (comment) =>
    chapterOf([{}, ...Array(9999).fill({ uci: 'a' }), { uci: 'b', comment }]);
  const merged = freeze(thaw(merge(line(), line('mine'), line('theirs'))), line());
  assert.equal(bareChapterOf(merged).tree.nodes.at(-1).comment, 'theirs\nmine');
});
