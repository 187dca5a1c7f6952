import { join } from 'node:path';
import { add, analyze, importFeatures } from '../../src/index.js';
import { builtOnce } from './fixtures.js';
import { writeFiles } from './folders.js';

/** Functions of different sizes, some with branches, each of which may call the one before it. */
const moduleOf = (count: number, repo: number): string =>
  Array.from({ length: count }, (_, at) => {
    const branches = `    if x:\n        x += 1\n`.repeat((at * (repo + 1)) % 3);
    const lines = '    x += 1\n'.repeat((at * 5 + repo) % (4 + 2 * repo));
    return `def f${at}(x):\n${branches}${lines}    return ${at % 3 ? `f${at - 1}(x)` : 'x'}\n`;
  }).join('\n');

/**
 * An analysed workspace with 48 functions in four repositories. It has the user's own column `churn`, which is NULL for
 * some functions. Copy it before you change it.
 */
export async function smallCorpus(): Promise<string> {
  const folder = await builtOnce('small-corpus', async (root) => {
    const workspace = join(root, 'workspace');
    const sources = ['alpha', 'beta', 'gamma', 'delta'].map((name, at) =>
      writeFiles(join(root, name), { [`${name}.py`]: moduleOf(9 + 2 * at, at) }),
    );
    await add({ workspace, sources });
    await analyze({ workspace });
    const sql = `SELECT function_id, start_line % 7 + length(repo) * cyclomatic AS churn FROM functions WHERE qualname NOT IN ('f1', 'f4')`;
    await importFeatures({ workspace, sql });
  });
  return join(folder, 'workspace');
}
