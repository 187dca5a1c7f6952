// The options that each function of the library takes. JavaScript lets a misspelt one through, and then it does nothing.
import { checkKeys } from '../core/checks.js';
import type { Words } from '../core/collections.js';

/** Marks the command line's flags. Its parser has checked them, and some are its own, such as --json. */
export const PARSED = Symbol('parsed');

/** These say where and how to work, so a program may pass the same ones to every function. */
const SHARED = 'workspace jobs signal onEvent sandbox queue store';
const MODEL =
  'temperature maxTokens thinkingBudget reasoningEffort baseUrl api prices maxIterations testBudget';
const RUN =
  `${MODEL} set run mode samples limit concurrency maxCost gradeRuns expectTools forbidTools toolOrder out tools env mount network allowHost openNetwork timeLimit agentVersion` as const;
const STUDY = 'set where outcome errors flaky';

const NAMES = {
  add: 'sources each from name codePath python install testCommand include env baselineRuns testTimeout memoryMb',
  analyze: 'repos',
  screen: 'repos sql params baselineOnly',
  sql: 'query params',
  sqlToParquet: 'query params out',
  callGraph: 'repo format observed',
  serve: 'port querySeconds queryMemoryMb queryRows',
  status: SHARED,
  doctor: SHARED,
  select:
    'set sql params stratify bins perBin maxPerRepo exclude excludeRepos split targetSolveRate for count seed',
  corrupt: `${MODEL} set method minFailing multi maxDistance unrelated holdOut maxMutants seed screen model concurrency`,
  load: 'file set minFailing',
  evaluate: `${RUN} agent`,
  sweep: `${RUN} agents budgets`,
  regrade: 'runs gradeRuns',
  transcript: 'attempt',
  importResults: 'files set agent columns rows decimal run problemPrefix encoding',
  importProblems: 'files set minFailing limit clone repos from encoding',
  exportSet: 'set format out results runs',
  stats: `${STUDY} pooled by bins edges passAt bySubmission regress interactions effects correlate curve seed`,
  compare: `${STUDY} a b metrics`,
  calibrate: `${STUDY} features seed`,
  plot: `${STUDY} pooled figure out format columns metric metrics runs seed sql params spec`,
  report: `${STUDY} pooled out`,
  remove: 'what name yes',
  clean: 'dryRun',
  worker: 'concurrency lease',
} as const;

type Name = keyof typeof NAMES;
type AnyStage = (options: never) => Promise<unknown>;
type OptionsOf<S extends AnyStage> = NonNullable<Parameters<S>[0]>;
/** An option that is in the type and not in the list above makes this `never`, so the compiler finds it. */
type Listed<F extends Name, S extends AnyStage> =
  Exclude<keyof OptionsOf<S>, Words<(typeof NAMES)[F] | typeof SHARED>> extends never ? F : never;
export type StageFunction<S extends AnyStage> =
  object extends OptionsOf<S> ? (options?: OptionsOf<S>) => ReturnType<S> : S;

/** The function of this name in a module. It checks its options, and is loaded when it is first called. */
export function stage<F extends Name, Module extends Record<F, AnyStage>>(
  name: F,
  load: () => Promise<Module>,
  ..._unlisted: [Listed<F, Module[F]>] extends [never] ? [never] : []
): StageFunction<Module[F]> {
  const run = async (options: object = {}): Promise<unknown> => {
    if (!(PARSED in options)) checkKeys(options, `${NAMES[name]} ${SHARED}`.split(' '), `${name}()`);
    return (await load())[name](options as never);
  };
  return run as StageFunction<Module[F]>;
}
