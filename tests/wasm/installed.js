// The packed engine, installed by npm into a project outside the checkout.
import { execFileSync } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { output, scratch } from '../support/tremolo.js';

const archive = resolve(`build/tremolo-engine-${output(['--version']).trim().split(' ')[1]}.tgz`);
writeFileSync(join(scratch, 'package.json'), '{"type": "module"}');
execFileSync('npm', ['install', '--offline', '--no-audit', archive], { cwd: scratch });

export const PACKAGE = join(scratch, 'node_modules/tremolo-engine');
export const COMMAND = join(scratch, 'node_modules/.bin/tremolo-engine');
