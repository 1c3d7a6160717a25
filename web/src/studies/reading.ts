// Turns imported text into chapters: games, a study, or a list of FEN or EPD lines.
import { postPatiently } from '../api/connection';
import { variantNamed } from '../api/session';
import { MAX_CHAPTERS } from '../api/studies';
import type { BareTree } from '../api/studies';
import { fenFields } from '../common/notation';
import { chapterNameIn, studyNameIn } from './naming';
import { snapshotOfChapter, wellFormed } from './snapshot';
import type { Snapshot } from './snapshot';

export interface Reading {
  chapters: Snapshot[];
  name?: string; // of the study that they come from
  skipped: string[]; // why, for each bad game or line
  warnings: string[];
}

export interface Assumptions {
  variant?: string; // of text that names none
  language?: string;
}

// A line that begins as a board does, even a faulty one. `read_games` finds a FEN in any other text.
const FEN_START = /^([kqrbnp\d~]+\/){3}/i;
// Such as: id "WAC.001";
const EPD_OPERATION = /([a-z]\w*)((?:\s+(?:"(?:[^"\\]|\\.)*"|[^\s;"]+))*)\s*(?:;|$)/giy;
const EPD_NOTES: Record<string, string> = { bm: 'Best move:', am: 'Avoid:', pv: 'Line:' };
const MAX_EPD_LENGTH = 10_000; // that is searched for operations

// Text that names no variant is read as the current one, unless its board has another size.
function variantFor(text: string, variant?: string): string | undefined {
  const board = /(?:\/[kqrbnp\d~]{1,32}){7,15}/i.exec(text)?.[0];
  return !board || fenFields(board).size === variantNamed(variant).size ? variant : undefined;
}

const chapterOf = (tree: BareTree, name = ''): Snapshot => {
  const orientation = tree.tags.Orientation?.toLowerCase() === 'black' ? 'black' : 'white';
  return snapshotOfChapter({ name, rank: 0, orientation, tree });
};

// An EPD line's `id`, and a line of text for each other operation but the counters.
function epdNotes(line: string): { id?: string; comment: string } {
  const operations = /^(?:\S+\s+){4}(?:\d+\s+){0,3};?(.*)$/.exec(line.slice(0, MAX_EPD_LENGTH));
  let rest = operations?.[1]?.trim() ?? '';
  let id;
  const lines = [];
  for (let found; (EPD_OPERATION.lastIndex = 0), (found = EPD_OPERATION.exec(rest));) {
    const [whole, code = '', operands = ''] = found;
    const value = operands
      .trim()
      .replace(/^"((?:[^"\\]|\\.)*)"$/, '$1')
      .replace(/\\(["\\])/g, '$1');
    if (code === 'id') id = value;
    else if (/^c\d$/.test(code)) lines.push(value);
    else if (code !== 'hmvc' && code !== 'fmvn') lines.push(`${EPD_NOTES[code] ?? code} ${value}`);
    rest = rest.slice(whole.length).trimStart();
  }
  return { id, comment: [...lines, rest.replace(/^[\d\s]+$/, '')].join('\n').trim() };
}

interface NumberedLine {
  number: number;
  line: string;
}

async function readPositions(lines: NumberedLine[], variant?: string): Promise<Reading> {
  if (lines.length > MAX_CHAPTERS)
    throw new Error(`That is ${lines.length} positions, and a list may have ${MAX_CHAPTERS}.`);
  const fens = lines.map(({ line }) => line);
  const { positions } = await postPatiently('read_positions', { variant, fens });
  const reading: Reading = { chapters: [], skipped: [], warnings: [] };
  positions.forEach((position, index) => {
    const { number, line } = lines[index] as NumberedLine;
    if ('error' in position) return reading.skipped.push(`line ${number}: ${position.error}`);
    const { id, comment } = epdNotes(line);
    const { ten_series } = variantNamed(position.variant);
    const tags: BareTree['tags'] = id ? { ChapterName: id } : {};
    const tree = { ...position, ten_series, result: '*' as const, tags, nodes: [{ comment }] };
    reading.chapters.push(chapterOf(tree, id || (lines[1] && `Position ${index + 1}`)));
  });
  return reading;
}

async function readGames(pgn: string, assumptions: Assumptions): Promise<Reading> {
  const reading: Reading = { chapters: [], skipped: [], warnings: [] };
  for (let number = 1, more = true; more;) {
    if (number > MAX_CHAPTERS)
      throw new Error(`A study may have ${MAX_CHAPTERS} games. Import these into your library.`);
    const page = await postPatiently('read_games', { ...assumptions, pgn, number });
    const isAlone = number === 1 && page.games.length === 1 && !page.more;
    for (const game of page.games) {
      if ('error' in game) reading.skipped.push(game.error);
      else {
        reading.chapters.push(chapterOf(game.tree, chapterNameIn(game.tree.tags)));
        reading.name ??= studyNameIn(game.tree.tags);
        if (game.warning) reading.warnings.push((isAlone ? '' : `game ${number}: `) + game.warning);
      }
      number++;
    }
    more = page.more;
  }
  return reading;
}

// It fails unless there is at least one good chapter.
export async function readChapters(source: string, assumptions: Assumptions): Promise<Reading> {
  const text = wellFormed(source);
  const variant = variantFor(text, assumptions.variant);
  const lines = text
    .split(/\r\n?|\n/)
    .map((line, index) => ({ number: index + 1, line: line.trim() }))
    .filter(({ line }) => line && !line.startsWith('#'));
  const isList = 2 * lines.filter(({ line }) => FEN_START.test(line)).length > lines.length;
  const reading = await (isList
    ? readPositions(lines, variant)
    : readGames(text, { ...assumptions, variant }));
  if (!reading.chapters[0]) throw new Error(reading.skipped[0] ?? 'There is no game in that text.');
  return reading;
}
