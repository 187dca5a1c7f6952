// A large synthetic workspace. The code is generated and really analysed. Its tests, problems and attempts are made
// up, and are no agent's results.
import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { groupBy } from '../../../src/core/collections.js';
import { shortHash } from '../../../src/core/hash.js';
import { withScratchFolder } from '../../../src/core/scratch.js';
import { putTables } from '../../../src/db/parquet.js';
import { readRows } from '../../../src/db/read.js';
import { add, analyze } from '../../../src/index.js';
import { currentRepos } from '../../../src/repos/catalog.js';
import { analysisId, traceId } from '../../../src/schema/ids.js';
import { RECORD_SCHEMAS, type RecordBody, type RecordKind, type Repo } from '../../../src/schema/subjects.js';
import { TRACE_TABLES } from '../../../src/schema/trace.js';
import { generator } from '../../../src/stats/generator.js';
import { inboxPath } from '../../../src/store/inbox.js';
import { FORMAT, type Workspace } from '../../../src/store/workspace.js';
import { checkNone } from '../engine/setup.js';

const REPOS = 20;
const PER_FILE = 25;
const TESTS = 2000;
const random = generator(0);
const below = (count: number): number => Math.floor(count * random());

/** As `publish` does, without waiting for the disk after each of some 200,000 records. */
export function put<K extends RecordKind>(
  workspace: Workspace,
  kind: K,
  id: string,
  body: RecordBody<K>,
): void {
  const record = { format: FORMAT, kind, id, body: RECORD_SCHEMAS[kind].parse(body) };
  writeFileSync(inboxPath(workspace, { kind, id }), JSON.stringify(record));
}

export const someTests = (): number[] => {
  const first = below(TESTS - 100);
  return Array.from({ length: 1 + Math.floor(100 * random() ** 4) }, (_, at) => first + at);
};

/** Sizes are log-normal, and calls go to earlier modules, so that centralities spread out. */
function moduleText(repo: number, file: number): string {
  const imported = file ? Array.from({ length: 3 }, () => below(file)) : [];
  const statement = (): string => {
    if (file && random() < 0.1) return `    x += m${imported[below(3)]}.f${below(PER_FILE)}(x)\n`;
    return random() < 0.3
      ? `    if x > ${below(99)}:\n        x -= ${repo}\n`
      : `    x = x * ${below(99)} + ${file}\n`;
  };
  const functions = Array.from({ length: PER_FILE }, (_, at) => {
    const length = Math.floor(Math.exp(1.5 + 2 * (random() + random() + random() - 1.5)));
    return `def f${at}(x):\n${Array.from({ length }, statement).join('')}    return x\n`;
  });
  return [imported.map((other) => `from . import m${other}\n`).join(''), ...functions].join('\n\n');
}

async function addTests(workspace: Workspace, repo: Repo, ids: string[]): Promise<void> {
  const { environment_id } = repo;
  const tests = Array.from({ length: TESTS }, (_, at) => ({
    id: `tests/test_m${at >> 4}.py::test_${at}`,
    status: 'passing' as const,
    seconds: 0.01,
    message: null,
  }));
  put(workspace, 'baseline', environment_id, {
    command: 'pytest',
    sandbox: 'none',
    runs: 1,
    seconds: 1,
    sessions: 1,
    imported: [],
    collection_errors: [],
    tests,
  });
  const coverage = ids.map((function_id) => ({
    function_id,
    tests: someTests(),
    direct_tests: [],
    at_import: false,
  }));
  const calls = await readRows<object>(
    workspace,
    'SELECT caller_id, callee_id FROM calls WHERE repo = $repo',
    { repo: repo.name },
  );
  const observed_calls = calls.filter(() => random() < 0.7);
  put(workspace, 'trace', traceId(repo, analysisId(repo)), {
    environment_id,
    analysis_id: analysisId(repo),
    ...{ completed: true, can_swap: true, lean: true, dependent_tests: [], opaque_tests: [], preloaded: [] },
    tables: await putTables(workspace, TRACE_TABLES, { coverage, observed_calls, combined_centralities: [] }),
  });
  put(workspace, 'screening', shortHash('screening', repo.id), {
    environment_id,
    functions: coverage.map(({ function_id, tests }) => ({
      function_id,
      outcome: 'completed',
      route: 'swap',
      failing: tests.filter(() => random() < 0.8),
      seconds: 0.1,
    })),
  });
}

export async function addSyntheticRepos(workspace: Workspace, functions: number): Promise<void> {
  await withScratchFolder(async (folder) => {
    for (let repo = 0; repo < REPOS; repo++) {
      const code = join(folder, `synthetic${repo}`, `synthetic${repo}`);
      mkdirSync(code, { recursive: true });
      writeFileSync(join(code, '__init__.py'), '');
      for (let file = 0; file < functions / REPOS / PER_FILE; file++)
        writeFileSync(join(code, `m${file}.py`), moduleText(repo, file));
    }
    checkNone((await add({ workspace: workspace.root, each: folder })).failures);
  });
  checkNone((await analyze({ workspace: workspace.root })).failures);
  const rows = await readRows<{ repo: string; function_id: string }>(
    workspace,
    'SELECT repo, function_id FROM functions ORDER BY ALL',
  );
  const byRepo = groupBy(rows, ({ repo }) => repo);
  for (const repo of currentRepos(workspace))
    await addTests(
      workspace,
      repo,
      (byRepo.get(repo.name) ?? []).map(({ function_id }) => function_id),
    );
}
