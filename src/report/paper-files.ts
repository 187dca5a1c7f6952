// The figures and tables of a paper for one set, each with the command that makes it again.
import { omit, pick } from '../core/collections.js';
import { InputError } from '../core/errors.js';
import type { Sheet } from '../core/table.js';
import { shellWord } from '../core/wording.js';
import type { Connection } from '../db/connection.js';
import { captionFile } from '../figures/caption-file.js';
import { isNarrow } from '../figures/charts/frame.js';
import { commandLine, plotCommand } from '../figures/command-line.js';
import { type DrawOptions, drawFigure } from '../figures/draw.js';
import { FIGURES } from '../figures/figures.js';
import { IMAGE_FORMATS } from '../figures/image-formats.js';
import { layoutOf } from '../figures/render.js';
import { overridden, type PaperFigure, paperFigure } from '../figures/settings.js';
import type { Settings, TableSection } from '../figures/settings-file.js';
import { widthOf } from '../figures/size.js';
import { statsSheets } from '../figures/tables/stats.js';
import { writeSheets } from '../figures/tables/write.js';
import { notify, type Stage } from '../pipeline/stage.js';
import { checkDescribed, describeIn } from '../pipeline/stats/describe.js';
import { statsIn } from '../pipeline/stats/stats.js';
import { isReason, type Reason } from '../stats/reason.js';
import { metricsToShow } from '../study/metrics.js';
import { usualSamples } from '../study/repeated.js';
import type { Results, Study } from '../study/study.js';

export interface Paper {
  index: Connection;
  stage: Stage;
  settings: Settings;
  open: (index: Connection) => Promise<Results>;
  /** The path from the paper's folder to the workspace. */
  workspace: string;
}

/** A set, or all functions. */
export interface Scope {
  set: string | undefined;
  /** Empty, or a folder's name with a slash. */
  folder: string;
  /** Undefined if there are no attempts to count. Its view lasts only until the next study is opened. */
  study: Study | undefined;
}

/** What one command writes. */
export interface Product {
  files: { path: string; content: Uint8Array | string }[];
  command: string;
  /** LaTeX that shows it. */
  shown: string;
}

export interface Planned {
  heading: 'figures' | 'tables';
  /** The name of its section in the settings, whether or not there is one. */
  section: string;
  name: string;
  make(): Promise<Product[] | Reason>;
}

const labelOf = (kind: string, path: string): string => `${kind}:${path.replace('/', ':')}`;

async function figureProduct(paper: Paper, path: string, planned: PaperFigure): Promise<Product[] | Reason> {
  const { figure, options, format } = planned;
  const drawing = await drawFigure(paper.index, figure, options, paper.open);
  if (isReason(drawing)) return drawing;
  if (drawing.nothingToShow) return { reason: drawing.nothingToShow };
  const { svg, fault } = await layoutOf(drawing.spec);
  const isLatex = paper.settings.shared.tableFormat !== 'markdown';
  const [out, caption] = [`${path}.${format}`, `${path}.caption.${isLatex ? 'tex' : 'txt'}`];
  if (fault) notify(paper.stage, `${out}: ${fault}`);
  const label = isLatex ? labelOf('fig', path) : undefined;
  const environment = widthOf(options) > 260 ? 'figure*' : 'figure';
  const image = /pdf|png/.test(format) ? `\\includegraphics[width=\\fitted]{${out}}` : '';
  return [
    {
      files: [
        { path: out, content: await IMAGE_FORMATS[format](svg, drawing.spec) },
        { path: caption, content: captionFile(caption, drawing.caption, label) },
      ],
      command: plotCommand(figure.name, options, { out, caption, label, workspace: paper.workspace }),
      shown: `\\begin{${environment}}\n\\centering\n${image}\n\\input{${caption}}\n\\end{${environment}}`,
    },
  ];
}

/** These need a set. The figure `correlations` replaces `metric-correlations` if there are attempts. */
const OF_SETS = ['design', 'composition'];

function isUsual(name: string, { set, study }: Scope): boolean {
  const figure = FIGURES.find((known) => known.name === name);
  if (study) return name !== 'metric-correlations';
  return figure !== undefined && 'drawSet' in figure && (set !== undefined || !OF_SETS.includes(name));
}

/** A section that names a set is for that set alone. */
const isFor = ({ set, skip }: { set?: string | undefined; skip?: boolean }, scope: Scope): boolean =>
  !skip && (set ?? scope.set) === scope.set;

export async function plannedFigures(paper: Paper, scope: Scope): Promise<Planned[]> {
  const { figures, shared } = paper.settings;
  const usual = shared.onlyListed ? [] : FIGURES.map(({ name }) => name);
  const planned: Planned[] = [];
  for (const section of new Set([...usual, ...figures.keys()])) {
    const [own, found] = [figures.get(section), paperFigure(paper.settings, section)];
    const { figure, options } = found;
    const isNamed = own?.set !== undefined || (own !== undefined && scope.study !== undefined);
    if (!isFor(own ?? {}, scope) || !(isNamed || isUsual(figure.name, scope))) continue;
    const hasVariants = 'draw' in figure && scope.study && options.metric === undefined;
    const variants = (hasVariants && (await figure.variants?.(scope.study as Study))) || [];
    for (const variant of variants.length ? variants : [{}]) {
      const name = [section, ...Object.values(variant)].join('-').replace(/[^\w-]+/g, '_');
      const drawn: DrawOptions = { ...options, ...variant, set: scope.set };
      const make = (): Promise<Product[] | Reason> =>
        figureProduct(paper, scope.folder + name, { ...found, options: drawn });
      planned.push({ heading: 'figures', section, name, make });
    }
  }
  return planned;
}

async function usualTables({ study }: Scope): Promise<Map<string, TableSection>> {
  if (!study) return new Map([['description', { describe: [] }]]);
  const [curve] = await metricsToShow(study, ['code_line_count'], 1);
  const hasSamples = !study.isScored && (await usualSamples(study, ['solver'])) > 1;
  const tables: [string, TableSection | false][] = [
    ['rates', { by: ['solver'] }],
    ['regression', { regress: [] }],
    ['horizons', curve !== undefined && { curve }],
    ['correlations', { correlate: [] }],
    ['pass-at-k', hasSamples && { by: ['solver'], passAt: [] }],
  ];
  return new Map(tables.filter((entry): entry is [string, TableSection] => entry[1] !== false));
}

function tableOptions({ shared }: Settings, own: TableSection, set: string | undefined): TableSection {
  const columns = (shared.width ?? shared.columns) === undefined || isNarrow(widthOf(shared)) ? 1 : 2;
  const ofResults = {
    ...pick(shared, 'outcome', 'errors', 'flaky', 'pooled', 'agents', 'rename'),
    order: shared.order ?? ((own.agents ?? shared.agents)?.length ? undefined : ('rate' as const)),
    seed: own.curve === undefined ? undefined : shared.seed,
  };
  const inherited = { set, where: shared.where, ...(!own.describe && ofResults), columns };
  return overridden(inherited, omit(own, 'skip'));
}

/** Each table of a command gets its own file, so that a paper can take any one of them. */
async function tableProducts(paper: Paper, path: string, given: TableSection): Promise<Product[] | Reason> {
  const { describe, columns, ...options } = given;
  if (describe) checkDescribed(options);
  const result = describe
    ? await describeIn(paper.index, { ...options, metrics: describe })
    : await statsIn(paper.index, options, paper.open);
  const sheets = statsSheets(result);
  const isEmpty = ({ rows }: Sheet): boolean => rows.length === 0;
  if (sheets.every(isEmpty)) return { reason: ('reason' in result && result.reason) || 'it has no rows' };
  const format = paper.settings.shared.tableFormat ?? 'latex';
  return sheets.flatMap((sheet, at) => {
    const name = at === 0 ? path : `${path}-${at + 1}`;
    const out = `${name}.table.${format === 'latex' ? 'tex' : 'md'}`;
    const layout = {
      table: sheets.length > 1 ? at + 1 : undefined,
      ...(format === 'latex' && { columns, label: labelOf('tab', name) }),
    };
    const flags = { describe, ...options, format, ...layout, workspace: paper.workspace };
    const files = [{ path: out, content: writeSheets(sheets, format, layout) }];
    const command = `${commandLine(['stats'], flags)} > ${shellWord(out)}`;
    return isEmpty(sheet) ? [] : { files, command, shown: `\\input{${out}}` };
  });
}

const USUAL_TABLES = ['rates', 'regression', 'horizons', 'correlations', 'pass-at-k', 'description'];
const ANALYSES = ['by', 'passAt', 'bySubmission', 'regress', 'correlate', 'curve', 'describe'];

export async function plannedTables(paper: Paper, scope: Scope): Promise<Planned[]> {
  const { file, tables, shared } = paper.settings;
  const usual = await usualTables(scope);
  return [...new Set([...(shared.onlyListed ? [] : usual.keys()), ...tables.keys()])].flatMap((name) => {
    const own = { ...usual.get(name), ...tables.get(name) };
    const hasAnalysis = ANALYSES.some((option) => option in own);
    if (!hasAnalysis && !USUAL_TABLES.includes(name))
      throw new InputError(
        `${file}, [tables.${name}]: say what the table shows, as in by = ["solver", "repo"]. Or use one of these names: ${USUAL_TABLES.join(', ')}.`,
      );
    if (!hasAnalysis || !isFor(own, scope) || !(scope.study || own.describe || own.set)) return [];
    const options = tableOptions(paper.settings, own, scope.set);
    const make = (): Promise<Product[] | Reason> => tableProducts(paper, scope.folder + name, options);
    return { heading: 'tables' as const, section: name, name, make };
  });
}
