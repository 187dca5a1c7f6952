import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { program } from '../../src/cli/program.js';
import { packagePath } from '../../src/core/package.js';
import { namedQueries } from '../../src/pipeline/query-text.js';

const page = readFileSync(packagePath('docs', 'commands.md'), 'utf8');

test.each(program.commands.map((command) => [command.name(), command] as const))(
  '%s and its flags are documented',
  (name, command) => {
    expect(page).toContain(`\n## ${name}\n`);
    expect(
      command.options.filter((option) => !page.includes(`\`${option.long}`)).map((option) => option.long),
    ).toEqual([]);
  },
);

test('every named query is documented', () => {
  expect(namedQueries().filter((name) => !page.includes(`\`${name}\``))).toEqual([]);
});
