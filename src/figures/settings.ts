// The options of one figure of a paper. A flag wins over the figure's section, and that wins over the shared settings.
import { omit, pick } from '../core/collections.js';
import { InputError } from '../core/errors.js';
import { figureNamed } from './draw.js';
import type { Figure } from './figure.js';
import type { ImageFormat } from './image-formats.js';
import { appliesTo, checkOptions, type DrawOptions, givenIn } from './options.js';
import { errorAt, type Settings } from './settings-file.js';

/** Giving the first option of a pair replaces the second. */
const RIVALS = [
  ['width', 'columns'],
  ['columns', 'width'],
  ['edges', 'bins'],
  ['bins', 'edges'],
  ['runs', 'agents'],
] as const;

/** New names are added to the earlier ones, and an empty list of agents stands for all agents. */
export function overridden<T extends DrawOptions>(earlier: DrawOptions, later: T): T {
  const given = Object.fromEntries(Object.entries(later).filter(([, value]) => value !== undefined));
  const replaced = RIVALS.flatMap(([option, rival]) => (option in given ? rival : []));
  const merged: DrawOptions = { ...omit(earlier, ...replaced), ...given };
  if (earlier.rename && later.rename) merged.rename = { ...earlier.rename, ...later.rename };
  return (merged.agents?.length === 0 ? omit(merged, 'agents') : merged) as T;
}

export interface PaperFigure {
  figure: Figure;
  options: DrawOptions;
  format: ImageFormat;
}

/** `name` is a section of the file, or a figure of the catalog. A shared setting goes only to figures that take it. */
export function paperFigure({ file, shared, figures }: Settings, name: string): PaperFigure {
  const section = figures.get(name);
  const { figure: kind = name, format = shared.format ?? 'pdf', skip: _, ...own } = section ?? {};
  try {
    const figure = figureNamed(kind);
    const inherited = pick(shared, ...givenIn(shared).filter((option) => appliesTo(figure, option)));
    const options = overridden(overridden({ columns: 1 }, inherited), own);
    checkOptions(figure, options);
    // The default metric depends on the data, so a label or an edge could later belong to another metric.
    if (
      figure.takes?.includes('metric') &&
      (own.xLabel ?? own.yLabel ?? own.edges) &&
      !(own.metric ?? own.metrics)
    )
      throw new InputError('say which metric the labels or edges are for, as in metric = "code_line_count".');
    return { figure, options, format };
  } catch (error) {
    if (!section) throw file && error instanceof InputError ? errorAt(file, error) : error;
    if (error instanceof InputError && error.message.startsWith('There is no figure'))
      error.message = `${error.message.replace(/, or custom.*/, '.')} To give a figure a name of your own, add figure = "NAME" to its section.`;
    throw errorAt(`${file}, [figures.${name}]`, error);
  }
}
