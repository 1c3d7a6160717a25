import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { scratch } from '../support/tremolo.js';

const STRUCT = 'typedef struct Node {\n    int count;\n} Node;';

// Gives the exit status and the complaints for a tree of these files.
function check(files) {
  const root = mkdtempSync(join(scratch, 'tree-'));
  for (const folder of ['src', 'app']) mkdirSync(join(root, folder));
  for (const [path, text] of Object.entries(files)) writeFileSync(join(root, path), `${text}\n`);
  const { status, stdout } = spawnSync('scripts/check-type-names', [root], { encoding: 'utf8' });
  return [status === 0, stdout];
}

test('the type check refuses a name that two files define, in any form', () => {
  for (const definition of [
    STRUCT,
    'struct Node {\n    int count;\n};',
    'typedef enum { LEAF, FORK } Node; // a remark',
    'typedef union { struct { int a; } b; } Node;',
    'typedef uint8_t Node[SIZE];',
    'typedef struct archive Node;',
    'typedef json_t *Node(void *context);',
    'typedef bool (*Node)(int (*count)(void));',
    'typedef float Node __attribute__((aligned(4)));',
  ]) {
    assert.deepEqual(
      check({ 'app/a.c': definition, 'src/b.h': STRUCT }),
      [false, 'src/b.h:1: the type Node is also defined at app/a.c:1\n'],
      definition,
    );
  }
  const unnamed = 'typedef struct {\n    int count;\n} Node;';
  assert.match(check({ 'src/a.c': unnamed, 'src/b.c': unnamed })[1], /^src\/b.c:3: the type Node/);
});

test('the type check passes a declaration, a use, and the two versions of a SIMD header', () => {
  const files = {
    'src/node_avx2.h': STRUCT,
    'src/node_portable.h': STRUCT,
    'src/a.h': 'typedef struct Node Node;\n// struct Node {\ntypedef void Visitor(Node *node);',
    'app/b.c': 'typedef struct Tree {\n    Node root;\n} Tree;',
  };
  assert.deepEqual(check(files), [true, '']);
});
