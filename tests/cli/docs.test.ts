import { readdirSync, readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { program } from '../../src/cli/program.js';
import { packagePath } from '../../src/core/package.js';
import { namedQueries } from '../../src/pipeline/sql/query-text.js';

const pages = readdirSync(packagePath('docs'), { recursive: true, encoding: 'utf8' })
  .filter((name) => name.endsWith('.md'))
  .map((name) => readFileSync(packagePath('docs', name), 'utf8'));

test.each(program.commands.map((command) => [command.name(), command] as const))(
  '%s and its flags are documented',
  (name, command) => {
    const page = pages.find((text) => text.includes(`\n## ${name}\n`)) ?? '';
    expect(page).not.toBe('');
    expect(
      command.options.filter((option) => !page.includes(`\`${option.long}`)).map((option) => option.long),
    ).toEqual([]);
  },
);

test('every named query is documented', () => {
  expect(namedQueries().filter((name) => !pages.some((page) => page.includes(`\`${name}\``)))).toEqual([]);
});
