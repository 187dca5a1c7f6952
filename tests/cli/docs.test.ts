// `npm run docs -- --check` checks that commands.md matches the help. These tests check the help itself, and the manual's links.
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { GROUPS, program } from '../../src/cli/program.js';
import { packagePath } from '../../src/core/package.js';
import { namedQueries } from '../../src/pipeline/sql/query-text.js';

const readPage = (name: string): string => readFileSync(packagePath('docs', name), 'utf8');

const commands = Object.values(GROUPS).flat();

describe.each(commands.map((command) => [command.name(), command] as const))('%s', (name, command) => {
  test('describes itself, each argument and each flag in sentences', () => {
    const texts = [
      [name, command.description()],
      ...command.registeredArguments.map((argument) => [argument.name(), argument.description]),
      ...command.options.map((option) => [option.long, option.description]),
    ];
    expect(texts.filter(([, text]) => !text.endsWith('.'))).toEqual([]);
  });

  test('points to a page of the manual that mentions it', () => {
    // The demo is fully explained by its help, which points to the tutorial as the next thing to read.
    const mention = name === 'demo' ? '# Tutorial' : new RegExp(`(\`|breakpoint |# )${name}\\b`);
    expect(readPage(command.page)).toMatch(mention);
  });

  test('has examples, which use only flags that it has', () => {
    const known = [...command.options, ...program.options].map(({ long }) => long);
    const used = command.examples.flatMap((example) => example.match(/(?<= )--[\w-]+/g) ?? []);
    expect(command.examples).not.toEqual([]);
    expect(used.filter((flag) => !known.includes(flag))).toEqual([]);
  });
});

const pages = readdirSync(packagePath('docs'), { recursive: true, encoding: 'utf8' }).filter((name) =>
  name.endsWith('.md'),
);

test('every named query is documented', () => {
  const page = readPage('reference/sql.md');
  expect(namedQueries().filter((name) => !page.includes(`\`${name}\``))).toEqual([]);
});

const proseOf = (name: string): string => readPage(name).replace(/^```[\s\S]*?^```$/gm, '');

/** As GitHub makes them from headings. */
const anchorsOf = (name: string): string[] =>
  [...proseOf(name).matchAll(/^#+ (.*)/gm)].map(([, heading]) =>
    heading
      .toLowerCase()
      .replace(/[^\w -]/g, '')
      .replaceAll(' ', '-'),
  );

test('every link in the manual leads to a file, and to a heading in it', () => {
  const broken = [...pages, '../README.md', '../CHANGELOG.md'].flatMap((name) =>
    [...proseOf(name).matchAll(/\]\((?!https?:)([^)#]*)(?:#([^)]*))?\)/g)]
      .filter(([, file, anchor]) => {
        const target = file ? join(dirname(name), file) : name;
        return !existsSync(packagePath('docs', target)) || (anchor && !anchorsOf(target).includes(anchor));
      })
      .map(([link]) => `${name}: ${link}`),
  );
  expect(broken).toEqual([]);
});

test('the README leads to every page', () => {
  const readme = readPage('../README.md');
  expect(pages.filter((name) => !readme.includes(`(docs/${name})`))).toEqual([]);
});
