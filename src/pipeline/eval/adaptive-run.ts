// An adaptive run is an ordinary run whose plan grows by one problem at a time.
import { groupBy } from '../../core/collections.js';
import { rowsOf, withIndex } from '../../db/read.js';
import { AdaptiveTest } from '../../difficulty/adaptive.js';
import type { KnownDifficulty } from '../../difficulty/known-difficulty.js';
import type { Run } from '../../schema/subjects.js';
import type { Workspace } from '../../store/workspace.js';
import type { Stage } from '../stage.js';
import { readDifficulties } from './difficulties.js';
import { noticesOnEstimate, outcomeOf, type RunState, storeEstimates, type Tried } from './estimates.js';
import type { RunEstimate } from './run-summary.js';
import { extendRun, type PlannedRun } from './runs.js';

type Plan = Run['plan'];
type StoredAttempt = Tried & { run: string; attempt_id: string; is_pending: boolean; is_made: boolean };

const STORED_ATTEMPTS = `SELECT run, attempt_id, problem_id, solved, status = 'pending' AS is_pending, answer_id IS NOT NULL AS is_made
  FROM stored.run_attempts WHERE list_contains(string_split($runs, chr(10)), run)`;

const byProblem = <T extends { problem_id: string }>(rows: readonly T[]): Map<string, T[]> =>
  groupBy(rows, ({ problem_id }) => problem_id);

export class Chooser {
  /** The attempts at the problems that earlier commands chose. */
  readonly begun: Plan;
  /** How many more problems may be chosen. */
  room: number;
  readonly #test: AdaptiveTest;
  readonly #plans: Map<string, Plan>;
  readonly #tried: Map<string, Tried[]>;
  readonly #stored: Set<string>;
  readonly #chosen: Set<string>;
  #hasChosen = false;

  constructor(
    private readonly workspace: Workspace,
    private readonly run: PlannedRun,
    private readonly known: KnownDifficulty[],
    stored: StoredAttempt[],
  ) {
    this.#plans = byProblem(run.plan);
    this.#stored = new Set(stored.map(({ attempt_id }) => attempt_id));
    const wanted = Math.min(run.request.adaptive as number, this.#plans.size);
    const own = stored.filter(({ problem_id }) => this.#plans.has(problem_id));
    // An earlier command may have planned more than we want now. We then continue only what it has started.
    const started = byProblem(own).size > wanted ? own.filter((one) => one.is_made || !one.is_pending) : own;
    const startedIds = new Set(started.map(({ attempt_id }) => attempt_id));
    this.#chosen = new Set(byProblem(started).keys());
    this.begun = run.plan.filter(({ problem_id, attempt_id }) =>
      this.#chosen.size > wanted ? startedIds.has(attempt_id) : this.#chosen.has(problem_id),
    );
    this.room = Math.max(0, wanted - this.#chosen.size);
    this.#tried = byProblem(started);
    this.#test = new AdaptiveTest(known);
    for (const [id, tried] of this.#tried) {
      const outcome = outcomeOf(tried);
      if (outcome === undefined) this.#test.start(id);
      else this.#test.finish(id, outcome);
    }
  }

  /** For a dry run and for progress: as many attempts as are still to be chosen. */
  standIns(): Plan {
    return [...this.#plans]
      .filter(([id]) => !this.#chosen.has(id))
      .slice(0, this.room)
      .flatMap(([, plan]) => plan);
  }

  /** Adds attempts to the stored run. The run is marked first, so that its raw rate is never shown. */
  async store(plan: Plan): Promise<void> {
    const fresh = plan.filter(({ attempt_id }) => !this.#stored.has(attempt_id));
    if (fresh.length === 0) return;
    await this.#mark();
    extendRun(this.workspace, this.run, fresh);
  }

  async #mark(): Promise<void> {
    if (this.#hasChosen) return;
    this.#hasChosen = true;
    await storeEstimates(this.workspace, [this.#state([], null)]);
  }

  /** Chooses one problem, and returns its attempts. The list is empty if no problem is left that can run. */
  async next(isReady: (problem: string) => Promise<boolean>): Promise<Plan> {
    while (this.room > 0) {
      const id = this.#test.best();
      if (id === undefined) break;
      if (!(await isReady(id))) {
        this.#test.finish(id, undefined);
        continue;
      }
      this.#test.start(id);
      this.#chosen.add(id);
      this.room--;
      const plan = this.#plans.get(id) as Plan;
      await this.#mark();
      await this.store(plan);
      return plan;
    }
    this.room = 0;
    return [];
  }

  record(attempt: Tried): void {
    const tried = [...(this.#tried.get(attempt.problem_id) ?? []), attempt];
    this.#tried.set(attempt.problem_id, tried);
    this.#test.finish(attempt.problem_id, outcomeOf(tried));
  }

  #state(tried: Tried[], estimate: RunEstimate['estimate']): RunState {
    const size = { problems: this.#plans.size, attempts: this.run.plan.length };
    return { run: this.run.name, tried, adaptive: { ...size, estimate, hasChosen: this.#hasChosen } };
  }

  /** Uses the stored verdicts, because further test runs may have changed those that guided the choice. */
  conclude(tried: Tried[]): { state: RunState; result: RunEstimate } {
    const test = new AdaptiveTest(this.known);
    for (const [id, own] of byProblem(tried)) if (this.#plans.has(id)) test.finish(id, outcomeOf(own));
    const estimate = test.estimate();
    const notices = noticesOnEstimate(this.known, this.run.request.setSize, this.#chosen.size);
    return { state: this.#state(tried, estimate), result: { estimate, notices } };
  }
}

export type ChoosingRun = PlannedRun & { chooser?: Chooser };

const namesOf = (runs: PlannedRun[]): { runs: string } => ({ runs: runs.map(({ name }) => name).join('\n') });

/** With --adaptive, gives each run a chooser, and leaves in its plan only what was already chosen. It stores nothing. */
export async function withChoosers({ workspace }: Stage, runs: PlannedRun[]): Promise<ChoosingRun[]> {
  const [first] = runs;
  if (first?.request.adaptive === undefined) return runs;
  const idsOf = ({ request }: PlannedRun): string[] => request.problems.map(({ problem_id }) => problem_id);
  return withIndex(workspace, async (index) => {
    const difficulties = await readDifficulties(index, first.set_name, runs.flatMap(idsOf));
    const stored = groupBy(
      await rowsOf<StoredAttempt>(index, STORED_ATTEMPTS, namesOf(runs)),
      ({ run }) => run,
    );
    return runs.map((run) => {
      const known = difficulties(run.agent.spec, idsOf(run));
      const chooser = new Chooser(workspace, run, known, stored.get(run.name) ?? []);
      return { ...run, plan: chooser.begun, chooser };
    });
  });
}

/** Stores each estimate, and turns an adaptive run that has now tried everything into an ordinary one. */
export async function concludeRuns(
  { workspace }: Stage,
  runs: ChoosingRun[],
): Promise<(RunEstimate | undefined)[]> {
  const stored = await withIndex(workspace, async (index) => {
    const marked = await rowsOf<{ run: string }>(index, 'SELECT run FROM stored.adaptive_runs');
    const own = runs.filter(({ name, chooser }) => chooser || marked.some(({ run }) => run === name));
    return own.length > 0
      ? rowsOf<StoredAttempt>(index, `${STORED_ATTEMPTS} AND status <> 'pending'`, namesOf(own))
      : undefined;
  });
  if (!stored) return [];
  const byRun = groupBy(stored, ({ run }) => run);
  const ends = runs.map(({ name, chooser }) => {
    const tried = byRun.get(name) ?? [];
    return chooser?.conclude(tried) ?? { state: { run: name, tried }, result: undefined };
  });
  await storeEstimates(
    workspace,
    ends.map(({ state }) => state),
  );
  return ends.map(({ result }) => result);
}
