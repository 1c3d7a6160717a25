// The drill of a study. A card is a position in which the player has a choice, and the study an answer.
import type { JSX } from 'preact';
import { callPatiently } from '../api/connection';
import { variantNamed } from '../api/session';
import type { Color } from '../api/types';
import { colorNamed } from '../common/notation';
import { addressOf, navigate } from '../common/router';
import { sanOf, titleOf } from '../common/wording';
import { saveEverything } from '../studies/shelf';
import { treeFromPgn } from '../tree/tree';
import type { Node } from '../tree/tree';
import { moverOf, nodesTo } from '../tree/turns';
import { lookUp, positionOf, verdictOfMove } from './ask';
import { drillName, positionId } from './deck';
import type { Deck } from './deck';
import { loadAnswers } from './progress';
import { QuestionExercise } from './question';
import { repertoireOf } from './repertoire';
import type { Decision, OpenChapter, StudyTurn } from './repertoire';
import { StudyReport } from './report';
import type { Judgement, Question } from './round';
import { Schedule } from './schedule';
import { ColorChoice } from './widgets';

// The comment before the turn may give it away, so it too waits for the answer.
const notesOf = ({ start, end }: StudyTurn): Node[] => [start, ...nodesTo(end, start)];

// What is certain of a turn that is not the study's: 'win' makes it right.
async function standingOf({ chapter: { tree }, start }: StudyTurn, end: Node): Promise<string> {
  const { result } = await positionOf(tree, end);
  if (result === (moverOf(start) === 'white' ? '1-0' : '0-1')) return 'win';
  if (!variantNamed(tree.variant).solver) return '';
  const before = await lookUp(tree, start).catch(() => undefined);
  return before?.verdict === 'win' ? verdictOfMove(tree, end) : '';
}

const STANDINGS: Record<string, string> = {
  loss: 'It is proved to lose. ',
  draw: 'It is proved only to draw. ',
  unknown: 'The solver could not settle whether it wins too. ',
};

async function judge(decision: Decision, asked: StudyTurn, end: Node): Promise<Judgement> {
  const outcome = positionId(asked.chapter.tree.variant, end.fen);
  const played = sanOf(nodesTo(end, asked.start));
  const answer = [asked, ...decision.answers].find((turn) => turn.outcome === outcome);
  if (answer) return { verdict: 'right', headline: `${played} is right.`, notes: notesOf(answer) };
  const standing = await standingOf(asked, end);
  if (standing === 'win') {
    const detail = `The study plays ${sanOf(nodesTo(asked.end, asked.start))}.`;
    return { verdict: 'right', headline: `${played} wins too.`, detail };
  }
  const given = decision.turns.filter((turn) => turn.outcome === outcome);
  const turn = given.find(({ kind }) => kind === 'bad') ?? given[0];
  const notes = turn && nodesTo(turn.end, turn.start);
  const detail = `${STANDINGS[standing] ?? ''}Try again.`;
  if (!turn) return { verdict: 'wrong', headline: `${played} is not in the study.`, detail };
  if (turn.kind === 'bad')
    return { verdict: 'wrong', headline: `The study marks ${played} as bad.`, detail, notes };
  const verdict = turn.kind === 'good' ? 'neither' : 'wrong';
  return { verdict, headline: `${played} is only a side line of the study.`, detail, notes };
}

function questionOf(study: string, decision: Decision, asked: StudyTurn): Question {
  const { chapter, start, end } = asked;
  const turn = variantNamed(chapter.tree.variant).series ? 'series' : 'move';
  return {
    tree: chapter.tree,
    node: start,
    task: `Play the study's ${turn}.`,
    source: { label: `Open “${chapter.name}”`, address: `/study/${study}/${chapter.id}` },
    solution: end,
    notes: notesOf(asked),
    judge: (played) => judge(decision, asked, played),
  };
}

async function openChapters(study: string): Promise<{ name: string; chapters: OpenChapter[] }> {
  await saveEverything();
  const { name, chapters: listed } = await callPatiently('study', { study });
  const chapters: OpenChapter[] = [];
  for (const waiting = listed.map(({ id }) => id); waiting.length > 0;) {
    const { chapters: some } = await callPatiently('chapters', { study, chapters: waiting });
    waiting.splice(0, some.length);
    for (const chapter of some)
      if (chapter) chapters.push({ ...chapter, tree: treeFromPgn(chapter.tree) });
  }
  return { name, chapters };
}

interface OptionsProps {
  query: { study: string; color: Color; chapter?: string };
  chapters: OpenChapter[];
}

function StudyOptions({ query, chapters }: OptionsProps): JSX.Element {
  const open = (chapter: string): void => navigate(addressOf('/drill', { ...query, chapter }));
  return (
    <>
      <ColorChoice query={query} />
      {chapters.length > 1 && (
        <select
          aria-label="Chapter"
          value={query.chapter ?? ''}
          onChange={(event) => open(event.currentTarget.value)}
        >
          <option value="">All chapters</option>
          {chapters.map(({ id, name }) => (
            <option key={id} value={id}>
              {name}
            </option>
          ))}
        </select>
      )}
    </>
  );
}

// Progress is kept for the study and the colour, so a chapter shares it with the whole.
export async function openStudy(given: URLSearchParams): Promise<Deck> {
  const [study, part] = [given.get('study') ?? '', given.get('chapter') || undefined];
  const { name: title, chapters } = await openChapters(study);
  const chosen = chapters.filter(({ id }) => !part || id === part);
  if (!chosen[0]) throw new Error('The study has no such chapter.');
  const color = colorNamed(given.get('color')) ?? chosen[0].orientation;
  const repertoire = await repertoireOf(chapters, color);
  const questions = new Map<string, () => Question>();
  for (const decision of repertoire.decisions.values()) {
    const asked = decision.answers.find(({ chapter }) => chosen.includes(chapter));
    if (asked && !decision.isForced)
      questions.set(decision.id, () => questionOf(study, decision, asked));
  }
  const name = drillName({ study, color });
  const query = { study, color, chapter: part };
  return {
    name,
    query,
    title: `${title}, as ${titleOf(color)}`,
    whenEmpty: `There is no position here in which the study chooses for ${titleOf(color)}.`,
    schedule: new Schedule(await loadAnswers(name)),
    cards: () => [...questions.keys()].map((id) => ({ id })),
    hasMore: false,
    Exercise: (props) => (
      <QuestionExercise
        {...props}
        questionOf={async ({ id }) => questions.get(id)?.() as Question}
      />
    ),
    Options: () => <StudyOptions query={query} chapters={chapters} />,
    Report: () => <StudyReport repertoire={repertoire} chapters={chosen} />,
  };
}
