// The `export` command.
import { checkChoice } from '../core/checks.js';
import { InputError } from '../core/errors.js';
import { openStage, type StageOptions } from '../pipeline/stage.js';
import type { Exported, ExportFormat } from './format.js';

const FORMATS = {
  breakpoint: {
    problems: async () => (await import('./breakpoint-problems.js')).exportBreakpointProblems,
    results: async () => (await import('./breakpoint-results.js')).exportBreakpointResults,
  },
  'swe-smith': { problems: async () => (await import('./swe-smith.js')).exportSweSmith },
  harbor: { problems: async () => (await import('./harbor.js')).exportHarbor },
  samples: { results: async () => (await import('./samples.js')).exportSamples },
  'py-irt': { results: async () => (await import('./py-irt.js')).exportPyIrt },
  bundle: {
    problems: async () => (await import('./bundle/bundle.js')).exportBundle,
    results: async () => (await import('./bundle/bundle.js')).exportBundleWithResults,
  },
} satisfies Record<string, ExportFormat>;

type FormatName = keyof typeof FORMATS;

export interface ExportOptions extends StageOptions {
  set: string;
  format: FormatName;
  /** A file or a folder, depending on the format. */
  out: string;
  /** For the `breakpoint` format, export the set's results instead of its problems. For `bundle`, export both. */
  results?: boolean | undefined;
  /** Only the results of these runs. It implies `results`. */
  runs?: string[] | undefined;
}

export interface ExportResult extends Exported {
  set: string;
  format: string;
}

export async function exportSet(options: ExportOptions): Promise<ExportResult> {
  const { set, out, runs = [] } = options;
  const name = checkChoice(options.format, '--format', Object.keys(FORMATS) as FormatName[]);
  const format: ExportFormat = FORMATS[name];
  const load = options.results || runs.length > 0 ? format.results : (format.problems ?? format.results);
  if (!load)
    throw new InputError(
      `The format ${name} holds problems, not results. Leave out --results and --run, or use --format samples.`,
    );
  if (out.trim() === '') throw new InputError('--out is empty. Give --out a path.');
  return { set, format: name, ...(await (await load())({ stage: openStage(options), set, out, runs })) };
}
