// Matches the rows of `replay:` files to the problems of a set.
import { checkName } from '../../core/checks.js';
import { groupBy } from '../../core/collections.js';
import { InputError } from '../../core/errors.js';
import { canonicalJson, shortHash } from '../../core/hash.js';
import { counted } from '../../core/wording.js';
import { readRows } from '../../db/read.js';
import type { AgentConfig, AnswerPart } from '../../schema/agent.js';
import type { Run } from '../../schema/subjects.js';
import { namedSet, noProblemsIn } from '../select/sets.js';
import { notify, type Stage } from '../stage.js';

export interface AnswerRow {
  /** The file and the line, for messages. */
  place: string;
  agent: string;
  sample: number | undefined;
  problem_id: string | undefined;
  repo: string | undefined;
  path: string | undefined;
  qualname: string | undefined;
  form: AnswerPart['form'];
  text: string;
}

/** The rows of each file, by the spec that names the file. */
export type AnswerFiles = Map<string, AnswerRow[]>;

/** One agent's answers: for each problem's id, the answer of each sample. */
export type Answers = Map<string, Map<number, AnswerPart[]>>;

interface Part {
  problem_id: string;
  repo: string;
  path: string;
  qualname: string;
  ordinal: number;
}

const PARTS = `SELECT DISTINCT problem_id, p.repo, t.path, t.qualname, t.ordinal
  FROM problems p JOIN stored.parts t USING (problem_id) WHERE p.set_name = $set ORDER BY ALL`;

const fault = ({ place }: AnswerRow, cause: string): InputError =>
  new InputError(`${place}: ${cause} Nothing was graded.`);

const isAt = (row: AnswerRow, part: Part): boolean =>
  (row.repo ?? part.repo).toLowerCase() === part.repo.toLowerCase() && (row.path ?? part.path) === part.path;

/** Returns a function that finds a row's problem and the part of the answer that the row holds. */
function matcherFor(parts: Part[]): (row: AnswerRow) => [problem: string, part: AnswerPart] | undefined {
  const [byId, byName] = [groupBy(parts, (part) => part.problem_id), groupBy(parts, (part) => part.qualname)];
  return (row) => {
    const { problem_id, qualname, form, text } = row;
    const found =
      problem_id === undefined
        ? byName.get(qualname as string)?.filter((part) => isAt(row, part))
        : byId.get(problem_id);
    const [first] = found ?? [];
    if (!found || !first) return undefined;
    const problems = new Set(found.map((part) => part.problem_id)).size;
    if (problems > 1)
      throw fault(
        row,
        `${problems} problems of the set corrupt ${qualname}. Say which one, in the column problem_id.`,
      );
    if (form === 'patch') return [first.problem_id, { form, text }];
    const [target, other] = found.filter(
      (part) => (qualname ?? part.qualname) === part.qualname && isAt(row, part),
    );
    if (!target)
      throw fault(
        row,
        `the problem ${problem_id} does not corrupt that function. To change other functions, give a patch.`,
      );
    if (other)
      throw fault(
        row,
        'the problem corrupts several functions. Give one row for each of them, with its path and qualname, or give a patch.',
      );
    return [
      first.problem_id,
      { form, text, path: target.path, qualname: target.qualname, ordinal: target.ordinal },
    ];
  };
}

const subjectOf = (part: AnswerPart): string =>
  part.form === 'patch' ? '' : `${part.path} ${part.qualname}`;

/** Without the column `sample`, further rows for the same function or problem are further samples. */
function addTo(samples: Map<number, AnswerPart[]>, row: AnswerRow, part: AnswerPart): void {
  const clashes = (sample: number): AnswerPart | undefined =>
    samples
      .get(sample)
      ?.find(
        (other) => [other, part].some(({ form }) => form === 'patch') || subjectOf(other) === subjectOf(part),
      );
  let sample = row.sample ?? 0;
  while (row.sample === undefined && clashes(sample)) sample++;
  const earlier = clashes(sample);
  if (earlier && canonicalJson(earlier) !== canonicalJson(part))
    throw fault(
      row,
      `${row.agent} already has another answer to this problem, as sample ${sample}. Give each answer its own sample number.`,
    );
  if (!earlier) samples.set(sample, [...(samples.get(sample) ?? []), part]);
}

/** The answers of each agent, by the agent's name. Files that name the same agent are read as one file. */
export async function matchAnswers(
  stage: Stage,
  set: string,
  files: AnswerFiles,
): Promise<Map<string, Answers>> {
  const byAgent = new Map<string, Answers>();
  if (files.size === 0) return byAgent;
  const parts = await readRows<Part>(stage.workspace, PARTS, { set });
  if (parts.length === 0) throw new InputError(noProblemsIn(namedSet(stage.workspace, set)));
  const match = matcherFor(parts);
  for (const rows of files.values()) {
    const others = rows.filter((row) => {
      const [problem, part] = match(row) ?? [];
      if (problem === undefined || !part) return true;
      const answers: Answers = byAgent.get(row.agent) ?? new Map();
      const samples = answers.get(problem) ?? new Map<number, AnswerPart[]>();
      byAgent.set(checkName(row.agent, 'replayed agent'), answers.set(problem, samples));
      addTo(samples, row, part);
      return false;
    });
    const [first] = others;
    if (!first) continue;
    const named = first.problem_id ?? [first.repo, first.path, first.qualname].filter(Boolean).join(' ');
    const { problem_id, repo, path, qualname } = parts[0] as Part;
    if (others.length === rows.length)
      throw fault(
        first,
        `the set "${set}" has no problem ${JSON.stringify(named)}, and no other row names one of its problems. For example, it has the problem ${problem_id}, with repo "${repo}", path "${path}" and qualname "${qualname}".`,
      );
    notify(
      stage,
      `Left out ${counted(others.length, 'answer')} for problems that are not in the set. The first is ${JSON.stringify(named)} (${first.place}).`,
    );
  }
  return byAgent;
}

export const answerHash = (parts: AnswerPart[]): string => shortHash('replayed', parts);

/**
 * A file may grow, and several files may hold one agent's answers. But if an answer differs from the stored answer to
 * the same problem and sample, the agent has changed. It then gets a new `harness`, so that the two are not pooled.
 */
export function harnessFor(agent: AgentConfig, answers: Answers, runs: Run[]): string | null {
  const own = runs.filter((run) => run.agent.spec === agent.spec && run.agent.version === agent.version);
  const overlap = (harness: string | null): boolean[] =>
    own
      .flatMap((run) => (run.agent.harness === harness ? run.plan : []))
      .flatMap(({ problem_id, sample, replayed }) => {
        const parts = answers.get(problem_id)?.get(sample);
        return parts ? answerHash(parts) === replayed : [];
      });
  const [best] = [...new Set([null, ...own.map((run) => run.agent.harness).sort()])]
    .map((harness) => ({ harness, same: overlap(harness) }))
    .filter(({ same }) => same.every(Boolean))
    .sort((a, b) => b.same.length - a.same.length);
  return best
    ? best.harness
    : shortHash('harness', [...answers].map(([id, samples]) => [id, [...samples]]).sort());
}
