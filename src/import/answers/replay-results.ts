// `replay:FILE` on an imported benchmark. There is no environment to grade in, so the file must hold the outcomes.
import { kindOf } from '../../agents/agents.js';
import { argumentOf } from '../../agents/kinds/kind.js';
import { replay } from '../../agents/kinds/replay.js';
import { checkName, checkWhole, flagOf } from '../../core/checks.js';
import { groupBy } from '../../core/collections.js';
import { InputError } from '../../core/errors.js';
import { startTask } from '../../core/progress.js';
import { counted } from '../../core/wording.js';
import { readRows, rowsOf, withIndex } from '../../db/read.js';
import { AdaptiveTest, lookUp } from '../../difficulty/adaptive.js';
import { type Difficulties, readDifficulties } from '../../pipeline/eval/difficulties.js';
import type { RunPlan } from '../../pipeline/eval/dry-run.js';
import {
  noticesOnEstimate,
  outcomeOf,
  type RunState,
  storeEstimates,
} from '../../pipeline/eval/estimates.js';
import type { SweepResult } from '../../pipeline/eval/evaluate.js';
import { checkUsed, type SweepOptions } from '../../pipeline/eval/options.js';
import { type RunEstimate, summariesOf } from '../../pipeline/eval/run-summary.js';
import { notify, openStage, runStage, type Stage } from '../../pipeline/stage.js';
import { setId } from '../../schema/ids.js';
import { withLock } from '../../store/lock.js';
import { findRecord, listRecords } from '../../store/records.js';
import { faultIn } from '../files/fault.js';
import { type InputFile, withInput } from '../files/input-file.js';
import type { LoadedResults } from '../results/attempts.js';
import { type ImportedAttempt, keyOf } from '../results/attempts.js';
import { loadResults, storeResults } from '../results/import-results.js';
import { knownProblems } from '../results/known-problems.js';
import { readAnswers } from './answer-file.js';

/** The problems of a set that has no environment. Undefined for any other set, and for an unknown name. */
export async function benchmarkOf(options: SweepOptions): Promise<Set<string> | undefined> {
  const { workspace } = openStage(options);
  const stored = findRecord(workspace, 'set', setId(options.set));
  if (stored && stored.holds !== 'tasks') return undefined;
  const rows = await readRows<{ problem_id: string }>(
    workspace,
    `SELECT DISTINCT problem_id FROM stored.${stored ? 'current_tasks' : 'imported_results'} WHERE set_name = $set`,
    { set: options.set },
  );
  return rows.length > 0 ? new Set(rows.map(({ problem_id }) => problem_id)) : undefined;
}

function checkOptions(options: SweepOptions): void {
  const { set, agents, run } = options;
  if (agents.length === 0) throw new InputError('Name an agent with --agent.');
  if (agents.some((spec) => kindOf(spec) !== replay))
    throw new InputError(
      `The set "${set}" holds imported tasks, which are for analysis and have no environment. Load results on them with "breakpoint import results FILE", or replay a table of results with --agent replay:FILE.`,
    );
  checkUsed(agents, options);
  const idle = (['mode', 'limit', 'agentVersion', 'gradeRuns', 'verdictOnly'] as const).find(
    (name) => options[name] !== undefined,
  );
  if (idle) throw new InputError(`${flagOf(idle)} does nothing for a table of results. Leave it out.`);
  checkWhole(options.samples, '--samples');
  if (run !== undefined) checkName(run, 'run');
}

function holdsAnswers(file: InputFile): boolean {
  try {
    return readAnswers(file).length > 0;
  } catch {
    return false;
  }
}

async function readTable(
  stage: Stage,
  spec: string,
  options: SweepOptions,
  ids: Set<string>,
): Promise<LoadedResults> {
  const { set } = options;
  const file = await withInput(argumentOf(spec), options, (input) =>
    loadResults(input, {}, knownProblems(stage.workspace, set)).catch((error: unknown) => {
      if (!(error instanceof InputError) || !holdsAnswers(input)) throw error;
      throw faultIn(
        input.path,
        `it holds patches or code, but the set "${set}" was imported and has no environment to grade them in. Grade them with the benchmark's own tools, and replay the table of results.`,
      );
    }),
  );
  for (const note of file.notes) notify(stage, note);
  const attempts = file.attempts.filter(({ problem_id }) => ids.has(problem_id));
  const other = file.attempts.find(({ problem_id }) => !ids.has(problem_id));
  if (attempts.length === 0)
    throw faultIn(
      file.path,
      `none of its problems is in the set "${set}". For example, the file has ${JSON.stringify(other?.problem_id)}, and the set has ${JSON.stringify([...ids].sort()[0])}.`,
    );
  if (other)
    notify(
      stage,
      `Left out ${counted(file.attempts.length - attempts.length, 'result')} for problems that are not in the set. The first is ${JSON.stringify(other.problem_id)} (${file.path}, line ${other.line}).`,
    );
  return { ...file, attempts };
}

/** One run of a file, as it will be named in the workspace. */
interface Replay {
  run: string;
  agent: string;
  file: LoadedResults;
  /** The file's attempts at each problem. */
  offered: Map<string, ImportedAttempt[]>;
  stored: ImportedAttempt[];
}

function replaysIn(
  files: LoadedResults[],
  { set, run: given, samples }: SweepOptions,
): Omit<Replay, 'stored'>[] {
  const all = files.flatMap((file) =>
    [...groupBy(file.attempts, ({ run }) => run)].map(([name, own]) => ({ file, name, own })),
  );
  return all.map(({ file, name, own }, at) => {
    const twin = all.slice(0, at).find((other) => other.name === name);
    if (twin)
      throw faultIn(file.path, `"${name}" is also in ${twin.file.path}. Put all its results in one file.`);
    const run = given !== undefined && all.length === 1 ? given : `${given ?? set}-replay:${name}`;
    const agent = `replay:${own[0]?.agent}`;
    for (const attempt of own) Object.assign(attempt, { run, agent, set_name: set, is_replayed: true });
    const offered = groupBy(own, ({ problem_id }) => problem_id);
    if (samples !== undefined)
      for (const [id, attempts] of offered)
        offered.set(id, attempts.sort((a, b) => a.sample - b.sample).slice(0, samples));
    return { run, agent, file, offered };
  });
}

/** A run can be continued only by the same agent with the same outcomes. */
function checkStored({ run, agent, file, offered, stored }: Replay, set: string, ownRuns: Set<string>): void {
  const other = 'Choose another name with --run.';
  if (
    ownRuns.has(run) ||
    stored.some((one) => !one.is_replayed || one.agent !== agent || one.set_name !== set)
  )
    throw new InputError(`The name "${run}" belongs to another run. ${other}`);
  for (const earlier of stored) {
    const now = offered.get(earlier.problem_id)?.find((one) => keyOf(one) === keyOf(earlier));
    if (now && now.solved !== earlier.solved)
      throw faultIn(
        `${file.path}, line ${now.line}`,
        `the run "${run}" has another outcome for ${now.problem_id}. ${other}`,
      );
  }
}

interface Choice extends Replay {
  fresh: ImportedAttempt[];
  state: RunState;
  result: RunEstimate | undefined;
}

/** Without `adaptive`, every problem is chosen. */
function choose(
  one: Replay,
  setSize: number,
  adaptive?: { count: number; difficulties: Difficulties },
): Choice {
  const { run, agent, offered, stored } = one;
  const begun = groupBy(stored, ({ problem_id }) => problem_id);
  const keys = new Set(stored.map(keyOf));
  const freshAt = (id: string): ImportedAttempt[] =>
    (offered.get(id) ?? []).filter((row) => !keys.has(keyOf(row)));
  const ids = [...new Set([...offered.keys(), ...begun.keys()])];
  if (!adaptive) {
    const fresh = ids.flatMap(freshAt);
    return { ...one, fresh, state: { run, tried: [...stored, ...fresh] }, result: undefined };
  }
  const known = adaptive.difficulties(agent, ids);
  const test = new AdaptiveTest(known);
  const attemptsAt = (id: string): ImportedAttempt[] => [...(begun.get(id) ?? []), ...freshAt(id)];
  const taken = adaptive.count >= ids.length ? ids : [...begun.keys()];
  for (const id of taken) {
    const outcome = outcomeOf(attemptsAt(id));
    if (outcome === undefined) test.drop(id);
    else test.finish(id, outcome);
  }
  const chosen = [
    ...taken,
    ...lookUp(test, adaptive.count - taken.length, (id) => outcomeOf(attemptsAt(id))),
  ];
  const fresh = chosen.flatMap(freshAt);
  const estimate = test.estimate();
  const size = { problems: ids.length, attempts: ids.flatMap(attemptsAt).length };
  return {
    ...one,
    fresh,
    state: {
      run,
      tried: [...stored, ...fresh],
      adaptive: { ...size, estimate, hasChosen: fresh.length > 0 },
    },
    result: { estimate, notices: noticesOnEstimate(known, setSize, chosen.length) },
  };
}

async function chooseAll(stage: Stage, options: SweepOptions, ids: Set<string>): Promise<Choice[]> {
  checkOptions(options);
  const files: LoadedResults[] = [];
  for (const spec of new Set(options.agents)) files.push(await readTable(stage, spec, options, ids));
  const replays = replaysIn(files, options);
  const { set, adaptive: count } = options;
  const [stored, adaptive] = await withIndex(stage.workspace, async (index) => {
    const rows = await rowsOf<ImportedAttempt>(
      index,
      `SELECT run, agent, set_name, problem_id, mode, sample, solved, is_replayed FROM stored.current_results
       WHERE run IN (SELECT unnest(string_split($runs, chr(10))))`,
      { runs: replays.map(({ run }) => run).join('\n') },
    );
    const difficulties =
      count === undefined ? undefined : { count, difficulties: await readDifficulties(index, set, ids) };
    return [groupBy(rows, ({ run }) => run), difficulties] as const;
  });
  const ownRuns = new Set(listRecords(stage.workspace, 'run').map(({ name }) => name));
  const advance = startTask(stage.onEvent, 'replaying results', replays.length);
  const choices: Choice[] = [];
  for (const planned of replays) {
    const one = { ...planned, stored: stored.get(planned.run) ?? [] };
    checkStored(one, set, ownRuns);
    if (!adaptive && one.offered.size < ids.size)
      notify(
        stage,
        `${one.agent} has no result for ${ids.size - one.offered.size} of ${counted(ids.size, 'problem')}. Its solve rate leaves them out.`,
      );
    choices.push(choose(one, ids.size, adaptive));
    advance();
    // This lets Ctrl-C through.
    await new Promise(setImmediate);
    stage.signal.throwIfAborted();
  }
  return choices;
}

/** `check` may refuse the number of runs before anything is stored. */
export function replayResults(
  options: SweepOptions,
  ids: Set<string>,
  check?: (runs: number) => void,
): Promise<SweepResult> {
  return runStage(options, async (stage) => {
    const { workspace, signal } = stage;
    const storeAll = async (): Promise<Choice[]> => {
      const choices = await chooseAll(stage, options, ids);
      check?.(choices.length);
      // A run is marked as adaptive before it gets its rows, and as whole after. So a crash never shows a biased rate.
      const marks = choices.flatMap(({ state: { run, adaptive } }) =>
        adaptive?.hasChosen ? { run, tried: [], adaptive: { ...adaptive, estimate: null } } : [],
      );
      await storeEstimates(workspace, marks);
      for (const [file, own] of groupBy(choices, ({ file }) => file))
        await storeResults(workspace, file, {
          set: options.set,
          fresh: own.flatMap(({ fresh }) => fresh),
          revised: [],
        });
      await storeEstimates(
        workspace,
        choices.map(({ state }) => state),
      );
      return choices;
    };
    const choices = await withLock(workspace, 'import', storeAll, signal);
    const summaryOf = await summariesOf(workspace);
    const runs = choices.map(({ run, agent, result }) => ({
      ...summaryOf({ run, agent, set_name: options.set }),
      ...result,
      last_error: null,
      stopped: null,
    }));
    return { runs, failures: [] };
  });
}

export async function planReplay(options: SweepOptions, ids: Set<string>): Promise<RunPlan[]> {
  return (await chooseAll(openStage(options), options, ids)).map(
    ({ run, agent, state: { tried }, fresh }) => ({
      run,
      agent,
      mode: '',
      max_iterations: null,
      test_budget: null,
      problems: new Set(tried.map(({ problem_id }) => problem_id)).size,
      attempts: tried.length,
      to_make: fresh.length,
      price: null,
      estimated_cost: null,
    }),
  );
}
