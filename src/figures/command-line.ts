// The command that makes a figure again.
import { shellWord } from '../core/wording.js';
import type { StageOptions } from '../pipeline/stage.js';
import type { DrawOptions } from './draw.js';

/** The flag of each option, in the order of the command. The type makes sure that no option is forgotten. */
const FLAGS: Record<Exclude<keyof DrawOptions, keyof StageOptions | 'runs'>, string> = {
  set: '--set',
  where: '--where',
  outcome: '--outcome',
  errors: '--errors',
  flaky: '--flaky',
  pooled: '--pooled',
  metric: '--metric',
  metrics: '--metrics',
  seed: '--seed',
  repo: '--repo',
  module: '--module',
  colour: '--colour',
  problem: '--problem',
  columns: '--columns',
};

function wordsOf(flag: string, value: DrawOptions[keyof typeof FLAGS]): string[] {
  if (value === undefined || value === false) return [];
  if (value === true) return [flag];
  return [value].flat().flatMap((one) => [flag, String(one)]);
}

/** The line for a shell. It does not name the workspace, because a path is of no use on another machine. */
export function plotCommand(figure: string, options: DrawOptions): string {
  const flags = (Object.keys(FLAGS) as (keyof typeof FLAGS)[]).flatMap((name) =>
    wordsOf(FLAGS[name], options[name]),
  );
  const { runs = [] } = options;
  // After "--", a name that starts with a dash is not taken for a flag.
  const words = runs.some((run) => run.startsWith('-')) ? [...flags, '--', ...runs] : [...runs, ...flags];
  return ['breakpoint', 'plot', figure, ...words].map(shellWord).join(' ');
}
