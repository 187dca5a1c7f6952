// The options that each function of the library takes. We check their names, because JavaScript would silently ignore a
// misspelt option.
import { checkKeys } from '../core/checks.js';
import type { Words } from '../core/collections.js';

/**
 * Marks options that come from the command line, so that their names are not checked. The parser has already checked
 * them, and they include flags that the library does not know, such as --json.
 */
export const PARSED = Symbol('parsed');

/** These options say where and how to work, so a program may pass the same values to every function. */
const SHARED = 'workspace jobs signal onEvent sandbox queue store';
const MODEL =
  'temperature maxTokens thinkingBudget reasoningEffort baseUrl api prices maxIterations testBudget';
const RUN =
  `${MODEL} set run mode samples limit adaptive concurrency maxCost gradeRuns expectTools forbidTools toolOrder out tools env mount network allowHost openNetwork timeLimit agentVersion instructions verdictOnly encoding` as const;
const STUDY = 'set where outcome errors flaky';

const NAMES = {
  add: 'sources each from name codePath python install testCommand include env baselineRuns testTimeout memoryMb',
  analyze: 'repos history',
  screen: 'repos sql params baselineOnly',
  sql: 'query params',
  sqlToParquet: 'query params out',
  callGraph: 'repo format observed',
  serve: 'port querySeconds queryMemoryMb queryRows',
  status: SHARED,
  doctor: 'repair forget',
  select:
    'set sql params stratify bins perBin maxPerRepo exclude excludeRepos split targetSolveRate for count seed',
  corrupt: `${MODEL} set method minFailing lines scope dropPrivate multi maxDistance unrelated holdOut maxMutants seed screen testStrength model concurrency`,
  ladder: 'repos set perRung seed',
  load: 'file set minFailing',
  evaluate: `${RUN} agent`,
  sweep: `${RUN} agents budgets`,
  regrade: 'runs gradeRuns',
  transcript: 'attempt',
  importResults: 'files set agent columns rows decimal run problemPrefix encoding',
  importProblems: 'files set minFailing limit clone patchOnly decimal repos from encoding',
  importFeatures: 'files sql params decimal encoding',
  exportSet: 'set format out results runs',
  stats: `${STUDY} pooled agents order rename weighted by bins edges passAt bySubmission regress interactions effects correlate curve seed`,
  describe: 'set where metrics correlate',
  compare: `${STUDY} a b metrics`,
  rank: `${STUDY} names all`,
  calibrate: `${STUDY} features seed ablate`,
  plot: `${STUDY} pooled agents order rename figure out format caption label settings columns width height metric metrics runs bins edges pooledCurve xLabel yLabel seed sql params spec`,
  report: `${STUDY} pooled out paper settings`,
  remove: 'what name yes',
  clean: 'dryRun',
  worker: 'concurrency lease',
} as const;

type Name = keyof typeof NAMES;
type AnyStage = (options: never) => Promise<unknown>;
type OptionsOf<S extends AnyStage> = NonNullable<Parameters<S>[0]>;
/** This is `never` if a function's type has an option that `NAMES` lacks, so the compiler reports the omission. */
type Listed<F extends Name, S extends AnyStage> =
  Exclude<keyof OptionsOf<S>, Words<(typeof NAMES)[F] | typeof SHARED>> extends never ? F : never;
export type StageFunction<S extends AnyStage> =
  object extends OptionsOf<S> ? (options?: OptionsOf<S>) => ReturnType<S> : S;

/** Wraps a module's function `name`. The wrapper checks the options, and loads the module on the first call. */
export function stage<F extends Name, Module extends Record<F, AnyStage>>(
  name: F,
  load: () => Promise<Module>,
  ..._unlisted: [Listed<F, Module[F]>] extends [never] ? [never] : []
): StageFunction<Module[F]> {
  const run = async (options: object = {}): Promise<unknown> => {
    if (!(PARSED in options)) checkKeys(options, `${NAMES[name]} ${SHARED}`.split(' '), `${name}()`);
    const [module, { withDamageNotice }] = await Promise.all([load(), import('./damage-notice.js')]);
    const work = module[name](options as never);
    return name === 'doctor' ? work : withDamageNotice(options, work);
  };
  return run as StageFunction<Module[F]>;
}
