// Checks whether a run that an earlier release stored can be continued.
import { InputError } from '../../core/errors.js';
import { canonicalJson } from '../../core/hash.js';
import { counted, shellWord } from '../../core/wording.js';
import type { AgentConfig } from '../../schema/agent.js';
import { answerIdOf } from '../../schema/attempt.js';
import { gradeId } from '../../schema/ids.js';
import type { Run } from '../../schema/subjects.js';
import { GRADER_VERSION } from '../../schema/versions.js';
import { findRecord, hasRecord } from '../../store/records.js';
import { notify, type Stage } from '../stage.js';
import { promptsFor } from './plan.js';

type PlanEntry = Run['plan'][number];

/** A run's grader version. A run gets a new record each time it is extended or regraded, so we take the highest. */
export const graderOf = (runs: Run[], name: string): number =>
  Math.max(1, ...runs.flatMap((run) => (run.name === name ? (run.grader_version ?? 1) : [])));

/** The attempts of a stored run that would get a different brief from the current release. */
export function withOtherBrief({ agent, plan }: Run): PlanEntry[] {
  const today = promptsFor(agent);
  return plan.filter(({ mode, traits, prompts }) => prompts !== today(mode, traits));
}

function isSameAgent(stored: Run, agent: AgentConfig): boolean {
  // Old runs have no separate hash of the prompts. Their `harness` includes the prompts, so it cannot be compared.
  const harness = stored.plan[0]?.prompts === undefined ? { harness: null } : {};
  const settings = (config: AgentConfig): string => canonicalJson({ ...config, base_url: null, ...harness });
  return settings(stored.agent) === settings(agent);
}

/** If the brief has changed, we repeat (and pay for) an attempt only when the user gives a new run name. */
export function checkBrief(stage: Stage, wanted: Run, isNamed: boolean, runs: Run[]): void {
  const keyOf = ({ problem_id, mode, sample }: PlanEntry): string => `${problem_id} ${mode} ${sample}`;
  const planned = new Set(runs.flatMap(({ plan }) => plan.map(({ attempt_id }) => attempt_id)));
  const fresh = new Set(wanted.plan.filter(({ attempt_id }) => !planned.has(attempt_id)).map(keyOf));
  const changed = runs.filter((run) => isSameAgent(run, wanted.agent) && withOtherBrief(run).length > 0);
  const madeIn = (run: Run): PlanEntry[] =>
    withOtherBrief(run).filter(
      (one) => fresh.has(keyOf(one)) && hasRecord(stage.workspace, 'attempt', one.attempt_id),
    );
  const resumed = changed.find(({ name }) => name === wanted.name);
  const earlier = resumed ?? changed.find((run) => madeIn(run).length > 0);
  if (!earlier) return;
  const again = counted(new Set(changed.flatMap(madeIn).map(keyOf)).size, 'attempt');
  const said = `The run "${earlier.name}" was made with a brief that has since changed`;
  if (resumed || !isNamed) {
    throw new InputError(
      `${said}, so continuing would make and pay for its ${again} again. Nothing was run. ` +
        `To keep those attempts and grade them with the current grader, run: breakpoint regrade ${shellWord(earlier.name)}\n` +
        'To make new attempts with the current brief, give the run a new name with --run.',
    );
  }
  notify(stage, `${said}, so the run "${wanted.name}" cannot reuse its ${again}.`);
}

/** Refuses to add attempts to a run with an older grader, because one run must not mix grader versions. */
export function checkGrader({ workspace }: Stage, { name, plan }: Run, runs: Run[]): void {
  const stored = runs.filter((run) => run.name === name);
  const version = graderOf(runs, name);
  if (stored.length === 0 || version === GRADER_VERSION) return;
  const known = new Set(stored.flatMap((run) => run.plan.map(({ attempt_id }) => attempt_id)));
  const isGraded = ({ attempt_id }: PlanEntry): boolean => {
    const attempt = known.has(attempt_id) && findRecord(workspace, 'attempt', attempt_id);
    return Boolean(attempt && hasRecord(workspace, 'grade', gradeId(answerIdOf(attempt), 0, version)));
  };
  if (plan.every(isGraded)) return;
  throw new InputError(
    `The run "${name}" was graded by grader ${version}, and new attempts would get grader ${GRADER_VERSION}. First regrade the run with this command, which calls no model: breakpoint regrade ${shellWord(name)}`,
  );
}
