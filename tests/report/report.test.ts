// On real attempts: real pytest, and a scripted model behind the real client.
import { readFileSync } from 'node:fs';
import { expect, test, vi } from 'vitest';
import {
  add,
  calibrate,
  corrupt,
  evaluate,
  importResults,
  type PlotOptions,
  plot,
  report,
  select,
  sql,
} from '../../src/index.js';
import { newFolder, newPath } from '../support/folders.js';
import { scriptedModel } from '../support/model-server.js';
import { SANDBOX } from '../support/sandbox.js';
import { SHOP } from '../support/shop.js';
import { fileOf, statsOf } from '../support/studies.js';

test('own and imported attempts, from a set with no problems to a report', { tags: ['slow'] }, async () => {
  const workspace = newPath();
  await add({ workspace, sources: [newFolder(SHOP, 'shop')], baselineRuns: 1 });
  await select({ workspace, set: 'shop', sql: 'FROM functions' });
  const drawn = async (figure: string) =>
    JSON.parse(readFileSync((await plot({ workspace, figure, format: 'json' })).path, 'utf8'));
  expect((await drawn('composition')).description).toContain('n = 4 functions, from 1 repository.');

  await corrupt({ workspace, set: 'shop', minFailing: 2 });
  expect((await drawn('design')).data.values).toMatchObject([{ available: 4, selected: 4, problems: 2 }]);
  for (const agent of ['oracle', 'noop']) await evaluate({ workspace, set: 'shop', agent });
  expect((await report({ workspace })).sets).toEqual(['shop']);
  await expect(calibrate({ workspace })).rejects.toThrow(/oracle and noop are checks/);

  vi.stubEnv('OPENAI_API_KEY', 'dummy-key-for-tests');
  const code = 'def discount(cents, percent):\n    return cents * (100 - percent) // 100\n';
  const { baseUrl } = await scriptedModel(({ turn }) =>
    turn < 2 ? [['list_directory', {}]] : [['submit_attempt', { code }]],
  );
  const settings = {
    workspace,
    set: 'shop',
    agent: 'openai:scripted',
    baseUrl,
    sandbox: SANDBOX,
    maxIterations: 3,
  };
  for (const run of ['first', 'same again']) await evaluate({ ...settings, run });
  const totals = async (by: string) =>
    (await statsOf(workspace, { by: [by] })).rows.map(({ solved, counted }) => `${solved}/${counted}`);
  // The two runs share their attempts, and the checks stay out of a pooled rate.
  expect(await totals('all')).toEqual(['1/2']);
  expect(await totals('agent, run')).toEqual(['0/2', '1/2', '1/2', '2/2']);
  expect((await drawn('tools')).data.values).toMatchObject([
    { column: 'list_directory', value: 2 },
    { column: 'submit_attempt', value: 1 },
  ]);

  // The checks are drawn only if they are named, and never enter a rate that is pooled over agents.
  const names = async (options: Partial<PlotOptions>) => {
    const { path, caption } = await plot({ workspace, figure: 'agents', format: 'json', ...options });
    return { caption, names: JSON.parse(readFileSync(path, 'utf8')).data.values.map(({ name }) => name) };
  };
  expect(await names({})).toEqual({
    names: ['openai:scripted'],
    caption: expect.stringContaining('The checks oracle and noop are left out.'),
  });
  const agents = ['noop', 'openai:scripted', 'oracle'];
  expect((await names({ agents })).names).toEqual(agents);
  const pooled = await names({ figure: 'metric', metric: 'length(qualname)', agents, pooledCurve: true });
  expect(pooled.caption).toContain('no pooled curve, because there are fewer than two agents');

  const [{ problem_id } = {}] = (await sql({ workspace, query: "FROM problems WHERE qualname = 'total'" }))
    .rows;
  const files = [fileOf(`agent,problem,solved,had_network\noutsider,${problem_id},1,yes`, 'theirs.csv')];
  await expect(importResults({ workspace, files, run: 'first' })).rejects.toThrow(
    /a run that was made in this workspace/,
  );
  await importResults({ workspace, files });
  expect(
    (await sql({ workspace, query: 'SELECT set_name, repo, qualname FROM results WHERE is_imported' })).rows,
  ).toEqual([{ set_name: 'shop', repo: 'shop', qualname: 'total' }]);

  await calibrate({ workspace });
  await expect(
    select({ workspace, set: 'aimed', sql: 'FROM problems', targetSolveRate: 0.5, for: 'first' }),
  ).rejects.toThrow(/only 2 of the 100 problems wanted/i);

  const { path, figures } = await report({ workspace });
  const page = readFileSync(path, 'utf8');
  expect(page.match(/<svg/g)).toHaveLength(figures.filter(({ reason }) => reason === null).length);
  expect(figures).toContainEqual({
    set: 'shop',
    figure: 'tools',
    reason: null,
    command: 'breakpoint plot tools --set shop',
  });
  for (const part of [
    '1 attempt had network access and could have downloaded the answer, in &#34;outsider',
    'FROM functions',
    'max iterations 3',
    'theirs.csv',
    'a local folder',
  ])
    expect(page).toContain(part);
  expect(page).not.toMatch(/<script|src=|href="[^#]|NaN|undefined/);
  expect(page).not.toContain(workspace);
});
