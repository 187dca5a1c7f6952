// The options of a figure, and which figures take them.
import { checkWhole, flagOf } from '../core/checks.js';
import { InputError } from '../core/errors.js';
import type { StageOptions } from '../pipeline/stage.js';
import type { StudyOptions } from '../pipeline/with-study.js';
import type { AgentOptions } from '../study/agent-list.js';
import type { Figure, FigureOptions, OwnOption } from './figure.js';
import { heightOf, type SizeOptions, widthOf } from './size.js';

export interface DrawOptions extends StudyOptions, FigureOptions, AgentOptions, SizeOptions {}

/** A list of `texts` repeats its flag, `numbers` are joined by commas, and `names` is a table of old and new names. */
export type OptionKind = 'text' | 'number' | 'length' | 'switch' | 'texts' | 'numbers' | 'names';

export type DrawOption = Exclude<keyof DrawOptions, keyof StageOptions>;

/** In the order of the command. The type makes sure that no option is forgotten. */
export const DRAW_OPTIONS: Record<DrawOption, OptionKind> = {
  runs: 'texts',
  set: 'text',
  where: 'text',
  outcome: 'text',
  errors: 'text',
  flaky: 'text',
  pooled: 'switch',
  metric: 'text',
  metrics: 'texts',
  bins: 'number',
  edges: 'numbers',
  pooledCurve: 'switch',
  seed: 'number',
  xLabel: 'text',
  yLabel: 'text',
  columns: 'number',
  width: 'length',
  height: 'length',
  agents: 'texts',
  order: 'text',
  rename: 'names',
};

const FOR_EVERY_FIGURE = ['set', 'where', 'pooled', 'xLabel', 'yLabel', 'columns', 'width', 'height'];
const FOR_RESULTS = ['outcome', 'errors', 'flaky', 'agents', 'rename'];
const MOST_BINS = 50;

export function appliesTo(figure: Figure, option: DrawOption): boolean {
  if (FOR_EVERY_FIGURE.includes(option) || figure.takes?.includes(option as OwnOption)) return true;
  if ('drawSet' in figure) return false;
  return FOR_RESULTS.includes(option) || (option === 'order' && figure.showsAgents === true);
}

export const givenIn = (options: DrawOptions): DrawOption[] =>
  (Object.keys(DRAW_OPTIONS) as DrawOption[]).filter((name) => (options[name] ?? false) !== false);

/** Refuses an option that would have no effect, because the user would think that it had been applied. */
export function checkOptions(figure: Figure, options: DrawOptions): void {
  widthOf(options);
  heightOf(options);
  checkWhole(options.seed, '--seed', 0);
  if ((checkWhole(options.bins, '--bins', 2) ?? 0) > MOST_BINS)
    throw new InputError(`--bins can be at most ${MOST_BINS}, not ${options.bins}.`);
  const unused = givenIn(options).find((option) => !appliesTo(figure, option));
  if (unused === undefined) return;
  if (unused === 'runs')
    throw new InputError(
      `The figure ${figure.name} takes no runs. To show only some agents, add --agents A,B.`,
    );
  const why = FOR_RESULTS.includes(unused) ? 'shows no rate, so it ' : '';
  throw new InputError(
    `The figure ${figure.name} ${why}takes no ${flagOf(unused)}. Remove ${flagOf(unused)}.`,
  );
}
