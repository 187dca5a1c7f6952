// A command never writes over its own input, nor over a changed file that --out did not name.
import { linkSync, mkdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { expect, test } from 'vitest';
import { plot, sqlToParquet } from '../../src/index.js';
import { filesReadBy } from '../../src/pipeline/sql/query-text.js';
import { prepareOutput, writeUnnamed } from '../../src/store/outputs.js';
import { Workspace } from '../../src/store/workspace.js';
import { cli } from '../support/cli.js';
import { contentsOf, newFolder, newPath } from '../support/folders.js';

const READS_IT = /this command reads that file/;

test('a query, a spec, a table and a file of problems are not replaced by what is made from them', async () => {
  const folder = newFolder({
    'q.sql': 'SELECT 1 AS x',
    'spec.json': '{"mark": "point"}',
    'p.json': '[]',
    'rows.parquet': 'x',
  });
  const [before, workspace, at] = [contentsOf(folder), newPath(), (name: string) => join(folder, name)];
  for (const args of [
    ['sql', at('q.sql'), '--out', at('q.sql')],
    ['eval', '--data', at('p.json'), '--model', 'noop', '--output', at('p.json')],
    ['corruptall', '--input_json', at('p.json'), '--model', 'm', '--output', at('p.json')],
  ])
    expect(await cli(workspace, ...args)).toMatchObject({ code: 2, stderr: expect.stringMatching(READS_IT) });
  const figure = {
    workspace,
    figure: 'custom',
    sql: 'SELECT 1 AS x',
    spec: at('spec.json'),
    out: at('spec.json'),
  };
  await expect(plot(figure)).rejects.toThrow(READS_IT);
  const out = at('rows.parquet');
  await expect(sqlToParquet({ workspace, query: `FROM '${out}'`, out })).rejects.toThrow(READS_IT);
  expect(contentsOf(folder)).toEqual(before);
});

test('an input is recognised through a link, a parameter and a pattern, and any other file is replaced', () => {
  const folder = newFolder({ 'a.csv': '', 'b.json': '' });
  const out = join(folder, 'a.csv');
  symlinkSync(out, join(folder, 'soft'));
  linkSync(out, join(folder, 'hard'));
  const write = (query: string, params = {}) => prepareOutput(out, filesReadBy(query, params, out));
  for (const name of ['soft', 'hard', '*.csv', '**/?.csv', '[ab].csv', '*'])
    expect(() => write(`FROM read_csv('${join(folder, name)}')`), name).toThrow(READS_IT);
  expect(() => write('FROM read_csv($file)', { file: out })).toThrow(READS_IT);
  expect(write(`SELECT *, '*' FROM '${join(folder, '*.json')}'`)).toBe(out);
});

test("a workspace's own data is not replaced", () => {
  const workspace = new Workspace(newPath());
  workspace.create();
  for (const name of ['breakpoint.duckdb', 'breakpoint-workspace.json', 'records/repo/a.json'])
    expect(() => prepareOutput(workspace.path(name))).toThrow(/own data/);
  expect(prepareOutput(workspace.path('figures/mine.svg'))).toContain('mine.svg');
});

test('a file that nobody named is replaced until someone changes it', () => {
  const workspace = new Workspace(newPath());
  const wanted = workspace.path('report.html');
  const write = (content: string) => basename(writeUnnamed(workspace, wanted, content).path);
  expect([write('first'), write('second')]).toEqual(['report.html', 'report.html']);
  writeFileSync(wanted, 'my notes');
  expect([write('third'), write('fourth')]).toEqual(['report-2.html', 'report-2.html']);
  expect(contentsOf(workspace.root)).toMatchObject({ 'report.html': 'my notes', 'report-2.html': 'fourth' });
});

test("an earlier release's report is moved aside, and a stranger's file outside the workspace stays", () => {
  const workspace = new Workspace(newPath());
  mkdirSync(workspace.root);
  writeFileSync(workspace.path('report.html'), 'old');
  writeUnnamed(workspace, workspace.path('report.html'), 'new');
  expect(contentsOf(workspace.root)).toMatchObject({ 'report.html': 'new', 'report-2.html': 'old' });
  const card = join(newFolder({ 'data.card.md': 'mine' }), 'data.card.md');
  expect(writeUnnamed(workspace, card, 'ours').notes.join()).toMatch(/data.card-2.md/);
  expect(readFileSync(card, 'utf8')).toBe('mine');
});
