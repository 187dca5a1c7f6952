// The names that the docs show, on which users' programs and queries rely. Run as a program, it adds the new ones to the pinned list.
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { program } from '../src/cli/program.js';
import { packagePath } from '../src/core/package.js';
import { withScratchFolder } from '../src/core/scratch.js';
import { FIGURES } from '../src/figures/figures.js';
import * as library from '../src/index.js';
import { namedQueries } from '../src/pipeline/sql/query-text.js';

const PINNED = packagePath('tests', 'release', 'surface.txt');

export const pinnedSurface = (): string[] => readFileSync(PINNED, 'utf8').split('\n').filter(Boolean);

const exportedTypes = (): string[] =>
  readFileSync(packagePath('src', 'library', 'types.ts'), 'utf8').match(/\b[A-Z]\w+(?=,| \})/g) ?? [];

const DOCS = readdirSync(packagePath('docs'), { recursive: true, encoding: 'utf8' })
  .filter((name) => /\.(md|mjs)$/.test(name))
  .map((name) => readFileSync(packagePath('docs', name), 'utf8'))
  .join('\n');

/** A page shows a name as code, as a type that is imported, or as the heading of its command. */
const isDocumented = (line: string): boolean =>
  new RegExp(`(\`|'\\)\\.|^## (?=\\S+$))${line.split(' ')[1]}\\b`, 'm').test(DOCS);

export async function currentSurface(): Promise<string[]> {
  const { rows } = await withScratchFolder((folder) =>
    library.sql({ workspace: join(folder, 'empty'), query: 'schema' }),
  );
  return [
    ...[program, ...program.commands].flatMap((command) => [
      `command ${command.name()} ${command.registeredArguments.map((argument) => argument.name()).join(' ')}`.trim(),
      ...command.options.map(
        ({ long, required }) => `flag ${command.name()} ${long}${required ? ' VALUE' : ''}`,
      ),
    ]),
    ...rows.map(({ view, column, type }) => `column ${view}.${column} ${type}`),
    ...namedQueries().map((name) => `query ${name}`),
    ...FIGURES.map(({ name }) => `figure ${name}`),
    ...Object.keys(library)
      .map((name) => `export ${name}`)
      .filter(isDocumented),
    ...exportedTypes()
      .map((name) => `type ${name}`)
      .filter(isDocumented),
  ].sort();
}

if (process.argv[1] === packagePath('scripts', 'surface.ts'))
  writeFileSync(
    PINNED,
    `${[...new Set([...pinnedSurface(), ...(await currentSurface())])].sort().join('\n')}\n`,
  );
