// The server's guards and caps, over HTTP.
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { request } from 'node:http';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest';
import { startServer } from '../../scripts/bench/explorer/browser.js';
import { add, analyze, doctor, type Explorer, serve, sql } from '../../src/index.js';
import type {
  Answer,
  DifficultyMap,
  FunctionDetail,
  Overview,
  ResultPage,
  State,
} from '../../src/explorer/api.js';
import { cli } from '../support/cli.js';
import { newPath, writeFiles } from '../support/folders.js';

const workspace = newPath();
const checkout = newPath('project');
const ENDLESS = 'SELECT count(*) FROM range(1000000000000000)';
let explorer: Explorer;
let tickets = 0;

/** `fetch` will not send another Host. */
function ask(path: string, { method = 'GET', headers = {}, body = '', url = explorer.url } = {}) {
  return new Promise<{ status?: number; text: string; headers: Record<string, unknown> }>(
    (resolve, reject) => {
      request(url, { path, method, headers }, async (response) =>
        resolve({
          status: response.statusCode,
          headers: response.headers,
          text: Buffer.concat(await response.toArray()).toString(),
        }),
      )
        .on('error', reject)
        .end(body);
    },
  );
}

const read = async <T>(path: string): Promise<T> => JSON.parse((await ask(`/api/${path}`)).text);

function post(route: string, body: object, { url = explorer.url, signal = null as AbortSignal | null } = {}) {
  const given = { ticket: String(tickets++), params: {}, sort: null, page: 0, mayRun: true, ...body };
  const headers = { 'content-type': 'application/json' };
  return fetch(`${url}api/${route}`, { method: 'POST', headers, body: JSON.stringify(given), signal });
}

const query = async (...args: [body: object, options?: Parameters<typeof post>[2]]) =>
  (await (await post('query', ...args)).json()) as Answer<ResultPage> & { result?: ResultPage };

async function addCode(code: string | Buffer): Promise<void> {
  expect(
    (await add({ workspace, sources: [writeFiles(checkout, { 'lib/__init__.py': code })] })).failures,
  ).toEqual([]);
  await analyze({ workspace });
}

beforeAll(async () => {
  await addCode(Buffer.from('# coding: latin-1\r\n\f\r\ndef caf\xe9():\r\n    return "\xe9"\r\n', 'latin1'));
  explorer = await serve({ workspace, port: 0, queryRows: 3000, queryMemoryMb: 100, querySeconds: 600 });
});
afterAll(() => explorer.close());

test('it answers only its own page, and changes nothing', async () => {
  const { host, origin } = new URL(explorer.url);
  const statusOf = async (...args: Parameters<typeof ask>) => (await ask(...args)).status;
  expect(host).toMatch(/^127\.0\.0\.1:/);
  for (const headers of [{ origin }, { host: 'localhost:9000', origin: 'http://localhost:9000' }])
    expect(await statusOf('/api/overview', { headers })).toBe(200);
  const foreign = [
    ...['example.test', '127.0.0.1.example.test', 'localhost@example.test'].map((host) => ({ host })),
    ...['http://example.test', 'null', 'http://127.0.0.1:1'].map((origin) => ({ origin })),
  ];
  for (const headers of foreign)
    for (const path of ['/', '/api/overview']) expect(await statusOf(path, { headers })).toBe(403);
  const linked = { headers: { 'sec-fetch-site': 'cross-site' } };
  expect([await statusOf('/', linked), await statusOf('/api/overview', linked)]).toEqual([200, 403]);

  for (const method of ['PUT', 'DELETE', 'POST', 'OPTIONS'])
    expect(await statusOf('/api/overview', { method })).toBe(405);
  for (const path of [
    '/../serve.js',
    '/%2e%2e/serve.js',
    '/api/function?id=x',
    '/api/problem?id=../../breakpoint-workspace',
    '/api/attempt?id=',
  ])
    expect(await statusOf(path)).toBe(404);
  expect(await statusOf('/api/map?x=1&y=harmonic')).toBe(400);
  expect((await post('figure', { name: 'metric', options: { metric: '(SELECT 1)' } })).status).toBe(400);
  expect(
    await statusOf('/api/query', { method: 'POST', headers: { 'content-type': 'text/plain' }, body: '{}' }),
  ).toBe(415);
  expect((await post('query', { sql: ' '.repeat(2 ** 20) })).status).toBe(413);
  expect((await ask('/')).headers['content-security-policy']).toContain(
    "default-src 'none'; script-src 'self';",
  );
});

test("a function's source is read in its file's encoding", async () => {
  const [row] = (await sql({ workspace, query: 'FROM functions' })).rows;
  expect((await read<FunctionDetail>(`function?id=${row?.function_id}`)).source).toBe(
    'def café():\n    return "é"',
  );
});

test('pages of one run hold the same rows, and a result past the cap says so', async () => {
  const run = {
    ticket: 'one',
    sql: 'SELECT range AS n, random() AS r, 9007199254740993 AS big FROM range(1000000000000); -- all',
  };
  const { result } = await query(run);
  expect(result).toMatchObject({
    total: 3000,
    isCut: true,
    rows: expect.arrayContaining([[0, expect.any(Number), '9007199254740993']]),
  });
  const last = await query({ ...run, sort: { column: 'n', descending: true }, page: 999 });
  expect(last.result).toMatchObject({ page: 59, rows: result?.rows.toReversed() });
  expect(await (await post('csv', run)).text()).toContain('more than 3,000 rows');
  expect(await (await post('csv', { ...run, ticket: 'never run' })).text()).toContain('no longer holds');
});

test.each([
  ['DuckDB counts', 'SELECT list(range) FROM range(1000000000)'],
  ['DuckDB does not count', "SELECT length(repeat('x', 2000000000 + range)) FROM range(1)"],
])('memory that %s is capped', async (_name, text) => {
  expect((await query({ sql: text })).fault?.message).toContain('more than 100 MB');
});

test('slow queries hold up nothing else, and end when their sender leaves', async () => {
  const sender = new AbortController();
  const slow = [1, 2, 3].map(() => query({ sql: ENDLESS }, { signal: sender.signal }).catch(() => 'left'));
  const another = async () => {
    const { fault, result } = await query({ sql: 'SELECT 1' });
    return fault?.message ?? result?.rows;
  };
  await expect.poll(another, { timeout: 60_000 }).toContain('3 queries are running');
  expect((await read<DifficultyMap>('map?x=cyclomatic&y=degree')).selected.total).toBe(1);
  sender.abort();
  expect(await Promise.all(slow)).toEqual(['left', 'left', 'left']);
  await expect.poll(another, { timeout: 60_000 }).toEqual([[1]]);
});

test('a record that cannot be read is reported, and what was there stays usable', async () => {
  const trouble = async () => (await read<State>('state')).trouble;
  const damaged = join(workspace, 'inbox', `repo.${'0'.repeat(20)}.json`);
  writeFileSync(damaged, '{');
  await expect.poll(trouble, { timeout: 60_000 }).toContain(damaged.slice(-25));
  expect((await read<Overview>('overview')).repos).toHaveLength(1);
  await doctor({ workspace, forget: true });
  await expect.poll(trouble, { timeout: 60_000 }).toBeNull();
});

test('a function that was deleted is shown from its earlier snapshot', async () => {
  const [row] = (await sql({ workspace, query: 'FROM functions' })).rows;
  await addCode('def other():\n    pass\n');
  const detail = () => read('state').then(() => read<FunctionDetail>(`function?id=${row?.function_id}`));
  await expect.poll(detail, { timeout: 60_000 }).toMatchObject({ is_current: false, qualname: 'café' });
});

test('a port in use gives a clear error', async () => {
  const { port } = new URL(explorer.url);
  expect(await cli(workspace, 'serve', '--port', port)).toMatchObject({
    code: 2,
    stderr: `error: Port ${port} is in use. Pass another port with --port, or use --port 0 for any free port.\n`,
  });
  await expect(serve({ workspace, port: 70_000 })).rejects.toThrow('at most 65535');
});

test('the command caps time, makes no workspace, and leaves no process after Ctrl-C', async () => {
  const missing = newPath();
  const { url, child, stop } = await startServer(missing, '--query-seconds', '1');
  onTestFinished(stop);
  expect((await query({ sql: ENDLESS }, { url })).fault?.message).toContain('stopped after 1 second.');
  const tasks = `/proc/${child.pid}/task`;
  const children = existsSync(tasks)
    ? readFileSync(`${tasks}/${child.pid}/children`, 'utf8').trim().split(' ')
    : [];
  await stop();
  expect(child.exitCode).toBe(130);
  expect(children.filter((pid) => existsSync(`/proc/${pid}`))).toEqual([]);
  expect(existsSync(missing)).toBe(false);
});
