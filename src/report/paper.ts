// `report --paper`: every figure, caption and table as a file, and the commands that make these files again.
import { realpathSync } from 'node:fs';
import { relative, resolve } from 'node:path';
import { pick } from '../core/collections.js';
import { InputError } from '../core/errors.js';
import { packageVersion } from '../core/package.js';
import { counted } from '../core/wording.js';
import { rowsOf } from '../db/read.js';
import { overridden, paperFigure } from '../figures/settings.js';
import { errorAt, readSettings, type Settings } from '../figures/settings-file.js';
import { notify } from '../pipeline/stage.js';
import { type StudyOptions, withStageIndex } from '../pipeline/with-study.js';
import { asReason, isReason } from '../stats/reason.js';
import { folderName } from '../store/outputs.js';
import { openChosen } from '../study/agent-list.js';
import { hasAttempts, hasFunctions, orWithoutAttempts } from '../study/corpus/corpus.js';
import { namedSets } from '../study/corpus/sets.js';
import type { Notice } from '../study/notices.js';
import { openResults } from '../study/open-study.js';
import type { Results, Study } from '../study/study.js';
import { type Paper, type Planned, type Product, plannedFigures, plannedTables } from './paper-files.js';
import { prepareFolder, writeFolder } from './paper-folder.js';

export interface PaperOptions extends StudyOptions {
  /** Writes every figure, caption and table into this folder, instead of the HTML file. */
  paper?: string | undefined;
  /** With `paper`, a TOML file of settings for the figures and tables. */
  settings?: string | undefined;
}

export interface PaperResult {
  path: string;
  sets: string[];
  described: (string | null)[];
  figures: { set: string | null; figure: string; reason: string | null }[];
  tables: { set: string | null; table: string; reason: string | null }[];
  /** Relative to `path`. */
  files: string[];
  notices: (Notice & { set: string | null })[];
}

/** A figure or a table of one set. It has either products, or the reason why it is left out. */
interface Outcome extends Omit<Planned, 'make'> {
  set: string | null;
  products: Product[];
  reason: string | null;
  error?: unknown;
}

const studyOf = async ({ index, open, settings }: Paper, set: string | undefined): Promise<Study> =>
  (await openChosen(await open(index), { ...settings.shared, set })).study;

/** Undefined stands for all functions. Opening the study also checks the settings that all figures share. */
async function setsOf(paper: Paper): Promise<(string | undefined)[]> {
  const { index, settings } = paper;
  const { set, where, agents } = settings.shared;
  const attempted = async (): Promise<string[]> => {
    await studyOf(paper, set);
    const rows = await rowsOf<{ name: string }>(
      index,
      'SELECT DISTINCT set_name AS name FROM study WHERE y IS NOT NULL ORDER BY 1',
    );
    return rows.map(({ name }) => name);
  };
  const found = await orWithoutAttempts(index, settings.shared, attempted, async () => []);
  const own = [...settings.figures.values(), ...settings.tables.values()].flatMap((one) =>
    one.skip ? [] : (one.set ?? []),
  );
  if (set !== undefined) return [...new Set([set, ...own])];
  // A filter on attempts cannot apply to code that has none.
  if (found.length > 0 && (where ?? agents) !== undefined) return [...new Set([...found, ...own])];
  const others = (await namedSets(index)).map(({ name }) => name);
  return [...new Set([...found, ...own, ...others, ...((await hasFunctions(index)) ? [undefined] : [])])];
}

async function outcomeOf({ make, ...planned }: Planned, set: string | null): Promise<Outcome> {
  try {
    const made = await make();
    return {
      ...planned,
      set,
      ...(isReason(made) ? { products: [], ...made } : { products: made, reason: null }),
    };
  } catch (error) {
    return { ...planned, set, products: [], ...asReason(error), error };
  }
}

/** A section that fails for every set has a mistake. If it fails only for some, those sets do not support it. */
function checkSections(settings: Settings, outcomes: Outcome[]): void {
  for (const heading of ['figures', 'tables'] as const) {
    for (const name of settings[heading].keys()) {
      const own = outcomes.filter((one) => one.heading === heading && one.section === name);
      if (own.length > 0 && own.every(({ error }) => error))
        throw errorAt(`${settings.file}, [${heading}.${name}]`, own[0]?.error);
    }
  }
}

const leftOutText = ({ heading, name, set, reason }: Outcome): string =>
  `The ${heading.slice(0, -1)} ${name}${set === null ? '' : ` of ${set}`} is left out: ${reason}.`.replace(
    /\p{Cc}/gu,
    ' ',
  );

const commandsFile = (outcomes: Outcome[]): string => `#!/bin/sh
# The commands that made the files of this folder, with breakpoint-workbench ${packageVersion()}.
# Run any of them in this folder, or run them all with: sh commands.sh
set -e
cd "$(dirname "$0")"

${outcomes.flatMap(({ products }) => products.map(({ command }) => `${command}\n`)).join('')}
${outcomes.flatMap((one) => (one.reason === null ? [] : `# ${leftOutText(one)}\n`)).join('')}`;

const previewFile = (
  products: Product[],
): string => `% Shows every figure and table of this folder. Compile it with: pdflatex preview.tex
\\documentclass[twocolumn]{article}
\\usepackage[margin=0.75in]{geometry}
\\usepackage{booktabs, graphicx}
% A figure keeps its own size, unless that is wider than the text.
\\makeatletter
\\newcommand{\\fitted}{\\ifdim\\Gin@nat@width>\\linewidth\\linewidth\\else\\Gin@nat@width\\fi}
\\makeatother
\\begin{document}
${products.map(({ shown }, at) => `${shown}\n${at % 4 === 3 ? '\\clearpage\n' : ''}`).join('\n')}\\end{document}
`;

function settingsOf(options: PaperOptions): Settings {
  const settings = readSettings(options.settings);
  const flags = pick(options, 'set', 'where', 'outcome', 'errors', 'flaky', 'pooled');
  for (const name of ['metric', ...settings.figures.keys()]) paperFigure(settings, name);
  return { ...settings, shared: overridden(settings.shared, flags) };
}

export async function writePaper(options: PaperOptions & { out?: string | undefined }): Promise<PaperResult> {
  const folder = options.paper;
  if (folder === undefined)
    throw new InputError('--settings is for the files of a paper. Add --paper FOLDER.');
  if (options.out !== undefined)
    throw new InputError(
      '--out names the HTML report, and --paper writes other files instead. Give only one of them.',
    );
  const settings = settingsOf(options);
  return withStageIndex(options, async (index, stage) => {
    let results: Promise<Results> | undefined;
    const open = (): Promise<Results> => {
      // Each figure reads the view `results` many times, so a copy in memory takes its place.
      results ??= index.run('CREATE TEMP TABLE results AS FROM results').then(() => openResults(index));
      return results;
    };
    const paper: Paper = { index, stage, settings, open, workspace: '' };
    const sets = await setsOf(paper).catch((error: unknown) => {
      throw settings.file ? errorAt(`With the settings of ${settings.file}`, error) : error;
    });
    prepareFolder(folder);
    paper.workspace = relative(realpathSync(folder), realpathSync(stage.workspace.root)) || '.';
    const result: PaperResult = {
      path: resolve(folder),
      sets: [],
      described: [],
      figures: [],
      tables: [],
      files: [],
      notices: [],
    };
    const outcomes: Outcome[] = [];
    for (const set of sets) {
      const isAttempted = set !== undefined && (await hasAttempts(index, set));
      const opened = isAttempted ? await studyOf(paper, set).catch(asReason) : undefined;
      // The filters may leave no attempt of a set that only a section names. That section then gives the reason.
      const study = opened && !isReason(opened) ? opened : undefined;
      if (study && set !== undefined) result.sets.push(set);
      else result.described.push(set ?? null);
      result.notices.push(...(study?.notices ?? []).map((notice) => ({ set: set ?? null, ...notice })));
      const scope = { set, folder: set === undefined ? '' : `${folderName(set)}/`, study };
      const planned = [...(await plannedFigures(paper, scope)), ...(await plannedTables(paper, scope))];
      const isOfPaper = settings.shared.set === undefined || set === settings.shared.set;
      for (const one of planned) {
        stage.signal.throwIfAborted();
        if (isOfPaper || settings[one.heading].get(one.section)?.set === set)
          outcomes.push(await outcomeOf(one, set ?? null));
      }
    }
    checkSections(settings, outcomes);
    const products = outcomes.flatMap((one) => one.products);
    const files = [
      ...products.flatMap((one) => one.files),
      { path: 'commands.sh', content: commandsFile(outcomes) },
      ...(settings.shared.tableFormat === 'markdown'
        ? []
        : [{ path: 'preview.tex', content: previewFile(products) }]),
    ];
    for (const note of writeFolder(folder, files, [options.settings])) notify(stage, note);
    const leftOut = outcomes.filter(({ reason }) => reason !== null);
    for (const one of leftOut) if (settings[one.heading].has(one.section)) notify(stage, leftOutText(one));
    const [figures = [], tables = []] = ['figures', 'tables'].map((kind) =>
      outcomes.filter(({ heading }) => heading === kind),
    );
    const made = (own: Outcome[], noun: string): string =>
      counted(own.flatMap((one) => one.products).length, noun);
    notify(
      stage,
      `Wrote ${made(figures, 'figure')} and ${made(tables, 'table')}, and left out ${leftOut.length}. commands.sh has the command for each file, and the reason for each that is left out.`,
    );
    return {
      ...result,
      figures: figures.map(({ set, name, reason }) => ({ set, figure: name, reason })),
      tables: tables.map(({ set, name, reason }) => ({ set, table: name, reason })),
      files: files.map(({ path }) => path),
    };
  });
}
