import { seededOrder } from '../core/random.js';
import { placeOf } from '../corruptions/describe.js';
import { beyondReach } from '../corruptions/rejection.js';
import { enoughFailing, inTryingOrder, type ScreenedMutant } from '../corruptions/shortlist.js';
import { countFunctions } from '../corruptions/test-functions.js';
import { isCrash, passesThrough } from '../difficulty/measures/tracebacks.js';
import { compileFault } from '../grading/rules.js';
import { evidenceOf, routesIn } from '../pytest/evidence.js';
import { hasFallenBack } from '../pytest/repo-checks.js';
import { type FunctionEdit, type Screened, screenEdits } from '../pytest/screen.js';
import type { Suite } from '../pytest/suite.js';
import { listMutants, type Mutant } from '../python/mutate/mutants.js';
import type { Target } from '../schema/fields.js';
import { mutantScreeningId } from '../schema/ids.js';
import type { Baseline } from '../schema/subjects.js';
import { findRecord, publish, readRecord } from '../store/records.js';
import { suiteFor } from './pooled-suite.js';
import type { JobContext, JobResults, SpecOf } from './spec.js';

/** A mutant's text can be long, for example when it drops a loop. We store it only for people to read, so we cut it. */
const KEPT_CHARACTERS = 300;

async function rowOf(
  mutant: Mutant,
  target: Target,
  { outcome, failing, crashes, in_traceback, failures }: Screened,
  baseline: Baseline,
): Promise<ScreenedMutant> {
  const { key, mutator, invariant, line, before, after } = mutant;
  const place = failures && (await placeOf(mutant.content(), target));
  return {
    key,
    mutator,
    invariant,
    line,
    before: before.trim().slice(0, KEPT_CHARACTERS),
    after: after.trim().slice(0, KEPT_CHARACTERS),
    outcome,
    failing_tests: failing.length,
    failing_functions: countFunctions(baseline, failing),
    is_crash: crashes === undefined ? (failures?.some(isCrash) ?? null) : crashes > 0,
    in_traceback:
      in_traceback ?? (place && failures?.some((failure) => passesThrough(failure, place))) ?? null,
  };
}

/** Every mutant that compiles is equally likely to be taken, so the sample's share of kills estimates that of all. */
async function sampleOf(
  suite: Suite,
  all: Mutant[],
  { seed, to }: SpecOf<'screen_mutants'>,
  functionId: string,
): Promise<Mutant[]> {
  const taken: Mutant[] = [];
  for (const mutant of seededOrder(all, seed, ({ key }) => `${functionId} ${key}`)) {
    if (taken.length === to) break;
    if (!(await compileFault(suite, mutant.content()))) taken.push(mutant);
  }
  return taken;
}

/** The tests at these positions still run, but their failures do not count. */
function withoutTests(suite: Suite, positions: number[] | undefined): Suite {
  if (!positions) return suite;
  const ungraded = new Set(positions);
  const tests = suite.baseline.tests.map((test, position): typeof test =>
    ungraded.has(position) ? { ...test, status: 'set_aside' } : test,
  );
  return { ...suite, baseline: { ...suite.baseline, tests } };
}

/**
 * Tests some mutants of each function in a batch.
 * Each function gets its own record, so its mutants are not tested again when it appears in another batch.
 */
export async function screenMutantsJob(
  spec: SpecOf<'screen_mutants'>,
  context: JobContext,
): Promise<JobResults['screen_mutants']> {
  const { workspace } = context;
  const suite = await suiteFor(context, spec);
  const { repo } = suite;
  const { sample } = spec;
  const { environment_id } = repo;
  const evidence = await evidenceOf(workspace, spec.trace_id);
  const is_fast = spec.is_fast && !hasFallenBack(workspace, environment_id);
  const routeOf = routesIn(workspace, evidence, is_fast);

  const maxFailing = sample ? 1 : enoughFailing(spec.min_failing);
  const ungraded = sample?.ungraded.length ? sample.ungraded : undefined;
  const reusable = (sample?.known ?? [])
    .map((id) => readRecord(workspace, 'mutant_screening', id))
    .filter((one) => (is_fast || one.is_fast === false) && String(one.ungraded) === String(ungraded));
  const edits: FunctionEdit[] = [];
  const readers: ((screened: Screened[]) => Promise<JobResults['screen_mutants'][number]>)[] = [];
  for (const target of spec.targets) {
    const { function_id, path } = target;
    const route = routeOf(function_id, path);
    const hopeless = !sample && beyondReach(route, spec.min_failing);
    if (hopeless) {
      readers.push(async () => hopeless);
      continue;
    }
    const all = await listMutants(suite.tree.read(path), target);
    const ordered = sample
      ? await sampleOf(suite, all, spec, function_id)
      : inTryingOrder(all, spec.seed, function_id);
    const mutants = ordered.slice(spec.from, spec.to);
    const keys = mutants.map(({ key }) => key);
    const id = mutantScreeningId({ environment_id, function_id, keys, maxFailing, is_fast, ungraded });
    const known = findRecord(workspace, 'mutant_screening', id);
    const earlier = reusable.filter((one) => one.function_id === function_id).flatMap((one) => one.mutants);
    const rows = new Map(earlier.map((row) => [row.key, row]));
    const untried = known ? [] : mutants.filter(({ key }) => !rows.has(key));
    const first = edits.length;
    const line = evidence.graph.locate(function_id).start_line;
    edits.push(...untried.map((mutant) => ({ path, line, content: mutant.content(), route, maxFailing })));
    readers.push(async (screened) => {
      if (ordered.length === 0) return 'no_mutants';
      for (const [at, mutant] of untried.entries())
        rows.set(mutant.key, await rowOf(mutant, target, screened[first + at] as Screened, suite.baseline));
      const record =
        known ??
        publish(workspace, 'mutant_screening', id, {
          repo_id: repo.id,
          environment_id,
          function_id,
          mutants: keys.map((key) => rows.get(key) as ScreenedMutant),
          is_fast,
          ...(sample && { is_sample: true }),
          ...(ungraded && { ungraded }),
        });
      return { mutants: record.mutants, has_more: all.length > spec.to };
    });
  }
  const screened = await screenEdits(withoutTests(suite, ungraded), edits);
  return Promise.all(readers.map((read) => read(screened)));
}
