// A region's problem and attempt in Chromium.
import { describe, expect, onTestFinished, vi } from 'vitest';
import { startServer } from '../../scripts/bench/explorer/browser.js';
import { evaluate } from '../../src/index.js';
import { type Call, scriptedModel } from '../support/model-server.js';
import { SANDBOX } from '../support/sandbox.js';
import { REPAIR, slugSets } from '../support/slugs.js';
import { pageTest, rowsOf, soon } from './page.js';

describe('a region', { tags: ['slow'] }, () => {
  pageTest('shows its functions, deleted helpers, unfair tests and grown budgets', async (page, visit) => {
    const { workspace, rows, make } = slugSets();
    await make();
    vi.stubEnv('OPENAI_API_KEY', 'dummy');
    const writing = Object.entries(REPAIR).map(
      ([file_path, content]): Call => ['write_file', { file_path, content }],
    );
    const { baseUrl } = await scriptedModel(() => [...writing, ['submit', {}], ['finish', {}]]);
    await evaluate({
      workspace,
      set: 'blind',
      agent: 'openai:scripted',
      baseUrl,
      gradeRuns: 1,
      sandbox: SANDBOX,
    });
    const [{ problem_id, attempt_id }] = await rows('FROM results');
    const server = await startServer(workspace);
    onTestFinished(() => server.stop());

    await visit(server.url, 'problem', { id: String(problem_id) });
    await soon(() => page.locator('.region details').allTextContents()).toEqual([
      'slugs/text.py 3 functionsinitials, slug, symbols (runs at import)',
      '1 deleted private helper_secret_words',
    ]);
    expect((await rowsOf(page, 'Tests')).at(-1)).toEqual([
      expect.stringContaining('test_secret_unfair'),
      'left out of the grade',
    ]);

    await visit(server.url, 'attempt', { id: String(attempt_id) });
    await soon(() => page.locator('main').textContent()).toMatch(/Held-out score1.*Tool calls4 of 18/);
  });
});
