// Writes docs/reference/schema.md from the database's own comments. With --check, fails where the page is out of date.
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { packagePath } from '../src/core/package.js';
import { withScratchFolder } from '../src/core/scratch.js';
import { sql } from '../src/index.js';
import { difficultyScores } from '../src/schema/analysis.js';
import { VIEWS } from '../src/schema/subjects.js';
import { selectOf, type View } from '../src/schema/view.js';

const { rows } = await withScratchFolder((folder) =>
  sql({ workspace: join(folder, 'empty'), query: 'schema' }),
);

function section(view: View): string {
  const columns = rows
    .filter((row) => row.view === view.name)
    .map((row) => `| \`${row.column}\` | ${row.type} | ${String(row.comment).replaceAll('*', '\\*')} |\n`);
  const definition = view === difficultyScores ? `\n\`\`\`sql\n${selectOf(view)}\n\`\`\`\n` : '';
  return `## ${view.name}\n\n${view.comment}.\n\n| Column | Type | Meaning |\n|---|---|---|\n${columns.join('')}${definition}`;
}

const page = `# Schema

The views of \`breakpoint.duckdb\`. \`npm run docs\` writes this page from their comments, and
\`breakpoint sql schema\` prints the same. Tables in the schema \`stored\` are internal, and may change.

${VIEWS.map(({ name }) => `[${name}](#${name})`).join(' · ')}

${VIEWS.map(section).join('\n')}`;

const path = packagePath('docs/reference/schema.md');
if (!process.argv.includes('--check')) {
  writeFileSync(path, page);
} else if (readFileSync(path, 'utf8') !== page) {
  console.error('docs/reference/schema.md is out of date. Run: npm run docs');
  process.exitCode = 1;
}
