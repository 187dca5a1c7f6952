// docs/reference/schema.md, made from the comments on the database's views and columns.
import { join } from 'node:path';
import { withScratchFolder } from '../../src/core/scratch.js';
import { sql, type Table } from '../../src/index.js';
import { difficultyScores } from '../../src/schema/analysis.js';
import { VIEWS } from '../../src/schema/subjects.js';
import { selectOf, type View } from '../../src/schema/view.js';
import { asMarkdown, codeBlock, linkToHeading, table, wrapped } from './markdown.js';

const INTRODUCTION = `# Schema

This page lists every view and column of a workspace's database, \`breakpoint.duckdb\`. \`breakpoint sql schema\` prints the
same columns. [SQL](sql.md) explains how to query them, and the [glossary](../glossary.md) explains the terms.

- The description of a BOOLEAN column says when the column is true.
- A blob is a file in the workspace that is named by its hash. The blob \`abcd…\` is the file \`blobs/ab/abcd…\`.
- The fast path is [a quick way to test an edit](../methods/test-engine.md), without a fresh run of the whole test suite.
- The tables in the schema \`stored\` are internal, and may change in any release.

\`npm run docs\` generates this page from the descriptions in the code, so do not edit it by hand.`;

function section(view: View, allColumns: Table['rows']): string[] {
  const rows = allColumns
    .filter((row) => row.view === view.name)
    .map(({ column, type, comment }) => [`\`${column}\``, String(type), asMarkdown(String(comment))]);
  return [
    `## ${view.name}`,
    wrapped(`${asMarkdown(view.comment)}.`),
    table(['Column', 'Type', 'Meaning'], rows),
    ...(view === difficultyScores ? [codeBlock('sql', selectOf(view))] : []),
  ];
}

export async function schemaPage(): Promise<string> {
  const { rows } = await withScratchFolder((folder) =>
    sql({ workspace: join(folder, 'empty'), query: 'schema' }),
  );
  const contents = wrapped(VIEWS.map(({ name }) => linkToHeading(name)).join(' · '));
  return `${[INTRODUCTION, contents, ...VIEWS.flatMap((view) => section(view, rows))].join('\n\n')}\n`;
}
