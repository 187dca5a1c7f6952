// Reads the TOML file that holds the settings of a paper's figures and tables, and checks the form of each setting.
import { checkChoice } from '../core/checks.js';
import { isObject, omit, pick } from '../core/collections.js';
import { InputError } from '../core/errors.js';
import { readToml, withPlainKeys } from '../core/toml.js';
import type { StatsOptions } from '../pipeline/stats/stats.js';
import { IMAGE_FORMATS, type ImageFormat } from './image-formats.js';
import { DRAW_OPTIONS, type DrawOptions, type OptionKind } from './options.js';

export interface FigureSection extends DrawOptions {
  /** The figure of the catalog. Default: the section's own name. */
  figure?: string;
  format?: ImageFormat;
  skip?: boolean;
}

export interface TableSection extends StatsOptions {
  describe?: readonly string[];
  columns?: number;
  skip?: boolean;
}

export interface Settings {
  /** The file's path, for error messages. */
  file: string;
  shared: DrawOptions & { format?: ImageFormat; tableFormat?: 'latex' | 'markdown'; onlyListed?: boolean };
  figures: Map<string, FigureSection>;
  tables: Map<string, TableSection>;
}

/** These would have another meaning in each figure. */
const NOT_SHARED = ['runs', 'metric', 'metrics', 'edges', 'xLabel', 'yLabel'] as const;

type Kinds = Record<string, OptionKind>;
const SHARED: Kinds = {
  ...omit(DRAW_OPTIONS, ...NOT_SHARED),
  format: 'text',
  tableFormat: 'text',
  onlyListed: 'switch',
};
const OF_FIGURE: Kinds = { figure: 'text', ...DRAW_OPTIONS, format: 'text', skip: 'switch' };
const OF_TABLE: Kinds = {
  ...pick(DRAW_OPTIONS, 'set', 'where', 'outcome', 'errors', 'flaky', 'pooled', 'agents', 'order', 'rename'),
  ...pick(DRAW_OPTIONS, 'bins', 'edges', 'seed', 'columns'),
  by: 'texts',
  passAt: 'numbers',
  bySubmission: 'numbers',
  regress: 'texts',
  interactions: 'text',
  effects: 'text',
  correlate: 'texts',
  curve: 'text',
  describe: 'texts',
  weighted: 'switch',
  skip: 'switch',
};

const SYNONYMS = { xlabel: 'x_label', ylabel: 'y_label', agent: 'agents', names: 'rename' };

const isText = (value: unknown): boolean => typeof value === 'string';
const isNumber = (value: unknown): boolean => typeof value === 'number';

const FORMS: Record<OptionKind, [test: (value: unknown) => boolean, wanted: string]> = {
  text: [isText, 'text in quotation marks'],
  number: [isNumber, 'a number without quotation marks'],
  length: [(value) => isNumber(value) || isText(value), 'a number of points, or a length such as "3.25in"'],
  switch: [(value) => typeof value === 'boolean', 'true or false, without quotation marks'],
  texts: [(value) => [value].flat().every(isText), 'a list of texts, such as ["a", "b"]'],
  numbers: [(value) => [value].flat().every(isNumber), 'a list of numbers, such as [5, 20]'],
  names: [isObject, 'a table, such as { "stored name" = "Name to show" }'],
};

const keyOf = (option: string): string => option.replace(/[A-Z]/g, '_$&').toLowerCase();

/** Adds the place in the file to an error about the user's input. */
export function errorAt(place: string, error: unknown): unknown {
  return error instanceof InputError ? new InputError(`${place}: ${error.message}`) : error;
}

function checkNames(names: object, place: string): void {
  for (const [old, name] of Object.entries(names)) {
    if (isText(name)) continue;
    const fix = isObject(name)
      ? 'A name that contains a full stop needs quotation marks, as in "gpt-4.1" = "GPT-4.1".'
      : 'If this is a setting of the whole paper, move it above the first [heading] of the file.';
    throw new InputError(
      `${place}: in rename, the new name for "${old}" must be text in quotation marks. ${fix}`,
    );
  }
}

function optionsIn(table: unknown, kinds: Kinds, place: string): Record<string, unknown> {
  if (!isObject(table)) throw new InputError(`${place} must be a section, with its name in square brackets.`);
  const entries = Object.entries(withPlainKeys(table, place, SYNONYMS)).map(
    ([key, value]): [string, unknown] => {
      const [option, kind] = Object.entries(kinds).find(([name]) => keyOf(name) === key) ?? [];
      if (option === undefined || kind === undefined) {
        const isOwn = kinds === SHARED && Object.keys(OF_FIGURE).map(keyOf).includes(key);
        const fix = isOwn
          ? 'It belongs to one figure, so put it in a section such as [figures.metric].'
          : `Use these: ${Object.keys(kinds).map(keyOf).join(', ')}${kinds === SHARED ? ', and the sections [figures.NAME] and [tables.NAME]' : ''}.`;
        throw new InputError(
          `${place} has no setting "${key}"${isOwn ? ' for the whole paper' : ''}. ${fix}`,
        );
      }
      const [test, wanted] = FORMS[kind];
      if (!test(value))
        throw new InputError(`${place}: ${key} must be ${wanted}, not ${JSON.stringify(value)}.`);
      if (kind === 'names') checkNames(value as object, place);
      if (option === 'format') checkChoice(String(value), `${place}: format`, Object.keys(IMAGE_FORMATS));
      if (option === 'tableFormat')
        checkChoice(String(value), `${place}: table_format`, ['latex', 'markdown']);
      return [option, kind === 'texts' || kind === 'numbers' ? [value].flat() : value];
    },
  );
  return Object.fromEntries(entries);
}

function sectionsIn<T>(given: unknown, heading: string, kinds: Kinds, file: string): Map<string, T> {
  if (!isObject(given))
    throw new InputError(
      `${file}: write each of the ${heading} as its own section, such as [${heading}.NAME].`,
    );
  return new Map(
    Object.entries(given).map(([name, table]) => {
      const place = `${file}, [${heading}.${name}]`;
      if (!/^[a-z\d][\w-]{0,79}$/i.test(name))
        throw new InputError(
          `${place}: this name becomes a file's name, so use only letters, digits, - and _.`,
        );
      return [name, optionsIn(table, kinds, place) as T];
    }),
  );
}

export function readSettings(file: string | undefined): Settings {
  if (file === undefined) return { file: '', shared: {}, figures: new Map(), tables: new Map() };
  const {
    figures = {},
    tables = {},
    ...shared
  } = withPlainKeys(readToml(file), file, { figure: 'figures', table: 'tables' });
  return {
    file,
    shared: optionsIn(shared, SHARED, file),
    figures: sectionsIn(figures, 'figures', OF_FIGURE, file),
    tables: sectionsIn(tables, 'tables', OF_TABLE, file),
  };
}
