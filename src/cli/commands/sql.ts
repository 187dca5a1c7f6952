import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { Option } from 'commander';
import { toCsv } from '../../core/csv.js';
import { InputError } from '../../core/errors.js';
import { toJson } from '../../core/json.js';
import { withScratchFolder } from '../../core/scratch.js';
import { counted } from '../../core/wording.js';
import type { Columns } from '../../figures/tables/latex.js';
import { type SqlOptions, sql, sqlToParquet, type Table } from '../../index.js';
import { filesReadBy } from '../../pipeline/sql/query-text.js';
import { writeAtomically } from '../../store/atomic.js';
import { prepareOutput } from '../../store/outputs.js';
import { defineCommand, type Output } from '../command.js';
import { paramFlag } from '../flags.js';
import { latexColumnsFlag } from '../sheets.js';

const sheetOf = async (table: Table) => (await import('../../figures/tables/query.js')).querySheet(table);

const WRITERS = {
  table: async (table: Table) => (await import('../../figures/tables/text-table.js')).toTextTable(table),
  csv: toCsv,
  json: ({ rows }: Table) => `${toJson(rows, 2)}\n`,
  jsonl: ({ rows }: Table) => rows.map((row) => `${toJson(row)}\n`).join(''),
  latex: async (table: Table, columns: Columns) =>
    (await import('../../figures/tables/latex.js')).toLatexTabulars(await sheetOf(table), columns),
  markdown: async (table: Table) =>
    (await import('../../core/markdown.js')).toMarkdownTable(await sheetOf(table)),
} satisfies Record<string, (table: Table, columns: Columns) => Promise<string> | string>;

type Format = keyof typeof WRITERS | 'parquet';
const FORMATS = [...Object.keys(WRITERS), 'parquet'] as Format[];
const SHORT_EXTENSIONS: Partial<Record<Format, string>> = { latex: 'tex', markdown: 'md' };

const written = (data: { path: string; rows: number }): Output => ({
  data,
  text: () => `Wrote ${counted(data.rows, 'row')} to ${data.path}\n`,
});

async function parquet(options: SqlOptions, out: string | undefined): Promise<Output> {
  if (out !== undefined) return written(await sqlToParquet({ ...options, out }));
  if (process.stdout.isTTY)
    throw new InputError(
      'Parquet is a binary format, so it cannot be printed to a terminal. Name a file with --out, or redirect the output.',
    );
  process.stdout.write(
    await withScratchFolder(async (folder) =>
      readFileSync((await sqlToParquet({ ...options, out: join(folder, 'result') })).path),
    ),
  );
  return { data: undefined, text: () => '' };
}

export const sqlCommand = defineCommand<{
  param?: Record<string, string>;
  format?: Format;
  out?: string;
  columns?: number;
}>({
  usage: 'sql <query>',
  summary: 'Query the workspace with SQL',
  description: [
    "Run one SELECT statement, in DuckDB's SQL, on the views of the workspace. To list every view and " +
      'column, run `breakpoint sql schema`.',
    'The format `table` rounds numbers and shows at most 500 rows. The formats `latex` and `markdown` ' +
      'round numbers and have every row. The other formats give the exact result.',
  ],
  page: 'reference/sql.md',
  args: {
    query: 'SQL text, a file that holds SQL, or the name of a built-in query such as `schema` or `hardest`.',
  },
  flags: [
    paramFlag(),
    new Option(
      '--format <format>',
      'The output format. `json` is an array with an object for each row. Default: the format that ' +
        'the extension of --out names. Otherwise `json` with --json, `csv` for a file, and `table` for ' +
        'stdout.',
    ).choices(FORMATS),
    new Option('--out <file>', 'Write the result to this file. Default: print it.'),
    latexColumnsFlag(),
  ],
  examples: [
    'sql schema',
    'sql "SELECT repo, qualname, difficulty FROM functions ORDER BY difficulty DESC LIMIT 10"',
    "sql 'FROM results WHERE run = $run' --param run=first --out results.parquet",
    'sql "SELECT repo, functions_count FROM repos" --out corpus.tex',
  ],
  async run([query = ''], flags) {
    const { out } = flags;
    const options = { ...flags, query, params: flags.param };
    const format =
      flags.format ??
      FORMATS.find((name) =>
        [name, SHORT_EXTENSIONS[name] ?? name].some((end) => out?.toLowerCase().endsWith(`.${end}`)),
      ) ??
      (flags.json ? 'json' : out ? 'csv' : 'table');
    const columns =
      flags.columns === undefined
        ? 1
        : (await import('../../figures/tables/write.js')).latexColumns(flags, format);
    if (format === 'parquet') return parquet(options, out);
    const path = out === undefined ? undefined : prepareOutput(out, filesReadBy(query, flags.param, out));
    const table = await sql(options);
    const text = await WRITERS[format](table, columns);
    if (path === undefined) return { data: undefined, text: () => text };
    writeAtomically(path, text);
    return written({ path, rows: table.rows.length });
  },
});
