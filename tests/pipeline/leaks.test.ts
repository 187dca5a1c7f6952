// One repository that holds credentials and copies of its own code, taken through the whole pipeline.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { parse } from 'smol-toml';
import { beforeAll, expect, test, vi } from 'vitest';
import { shortHash } from '../../src/core/hash.js';
import { add, corrupt, evaluate, exportSet, select, sql, transcript } from '../../src/index.js';
import { currentRepos } from '../../src/repos/catalog.js';
import { storeSnapshot } from '../../src/repos/snapshot.js';
import { Tree } from '../../src/repos/tree.js';
import { walk } from '../../src/repos/walk.js';
import { publish } from '../../src/store/records.js';
import { Workspace } from '../../src/store/workspace.js';
import { contentsOf, newFolder, newPath } from '../support/folders.js';
import { pathWithoutBubblewrap, testIn } from '../support/sandbox.js';

const SLUG = 'def slug(text):\n    morsels = text.lower().split()\n    return "-".join(morsels)\n';
const SHOUT = 'def shout(text):\n    loud = text.strip().upper()\n    return loud + "!" * len(loud)\n';
const QUIET = 'def quiet(text):\n    soft = text.strip().lower()\n    return soft.rstrip("!")\n';
const folder = newFolder({
  '.env.local': 'CANARY-file',
  '.gitignore': '.env\n',
  'tests/.env': 'CANARY-named-by-a-test',
  'shop/__init__.py': SLUG + SHOUT + QUIET,
  'docs/old.txt': SLUG,
  'scripts/vendored.txt': SLUG,
  'tests/reference.py': SHOUT,
  'tests/test_shop.py': `
    import os, socket  # .env
    import reference, shop
    def test_slug(): assert shop.slug("A b") == "a-b", os.environ["SERVICE_TOKEN"] + " " + os.environ["PASSED"]
    def test_shout(): assert shop.shout("a") == reference.shout("a")
    def test_quiet(): assert shop.quiet("A!") == "a"
    def test_server(): socket.create_server(("127.0.0.1", 0)).close()
    `,
});
const workspace = newPath();
const rows = async (query: string) => (await sql({ workspace, query })).rows;

/** The record is as the first release would have stored it: with every file, and with a token in its line. */
beforeAll(async () => {
  vi.stubEnv('PASSED', 'CANARY-by-name');
  const install = 'cp scripts/vendored.txt "$(echo "$VIRTUAL_ENV"/lib/python*/site-packages)/dependency.py"';
  await add({ workspace, sources: [folder], name: 'shop', install, env: ['PASSED'], baselineRuns: 1 });
  const store = new Workspace(workspace);
  const { id: _id, withheld: _withheld, ...repo } = currentRepos(store)[0];
  publish(store, 'repo', shortHash('repo', 'old'), {
    ...repo,
    revision: 2,
    snapshot: storeSnapshot(store, folder, walk(folder)),
    settings: { ...repo.settings, test_command: 'SERVICE_TOKEN=CANARY-in-line python -m pytest' },
  });
  await select({ workspace, set: 'all', sql: 'FROM functions' });
  await corrupt({ workspace, set: 'all', minFailing: 1 });
  await select({ workspace, set: 'slug', sql: "FROM problems WHERE qualname = 'slug'" });
});

test('a problem whose copy the tests need is rejected, and one whose copies can be hidden is kept', async () => {
  expect(
    await rows('SELECT qualname, rejection FROM candidates JOIN functions USING (function_id) ORDER BY 1'),
  ).toEqual([
    { qualname: 'quiet', rejection: null },
    { qualname: 'shout', rejection: 'readable_copy' },
    { qualname: 'slug', rejection: null },
  ]);
});

testIn('bubblewrap')(
  'an agent finds no credential and no copy, and the code that it submits cannot import one',
  async () => {
    const line = [
      'cat "$BREAKPOINT_TASK"; env',
      `grep -rs -e 'CANAR[Y]' -e 'join(morsel[s])' . "$VIRTUAL_ENV" --exclude-dir=pip`,
      "sed -i 's/^    pass$/    import dependency; return dependency.slug(text)/' shop/__init__.py",
    ].join('; ');
    const summary = await evaluate({ workspace, set: 'slug', agent: `command:${line}`, gradeRuns: 1 });
    const [{ attempt_id }] = await rows('SELECT attempt_id FROM results');
    const { entries, patch } = await transcript({ workspace, attempt: String(attempt_id) });
    expect(entries[0].text).toMatch(/SERVICE_TOKEN=\[key\] python[\s\S]*AssertionError: \[key\] \[key\]/);
    expect(JSON.stringify(entries)).not.toMatch(/CANARY|join\(morsels\)/);
    expect([patch, summary.graded, summary.solved]).toEqual([
      expect.stringContaining('import dependency'),
      1,
      0,
    ]);
  },
);

test('no export holds a credential or a second copy, and the stored snapshot is still whole', async () => {
  const out = newFolder({});
  for (const format of ['swe-smith', 'harbor', 'breakpoint'] as const)
    await exportSet({ workspace, set: 'slug', format, out: join(out, format) });
  const files = Object.entries(contentsOf(out));
  expect(files.filter(([, text]) => text.includes('CANARY')).map(([path]) => path)).toEqual([]);
  const holders = files.filter(([, text]) => /^ {4}return "-".join\(morsels\)/m.test(text));
  // The blobs in workbench/ restore the whole snapshot for `import problems`. They are in no repository's folder.
  const inRepos = holders.map(([path]) => path).filter((path) => !path.includes('/workbench/blobs/'));
  expect(inRepos.map((path) => path.split('/').slice(-2).join('/'))).toEqual(
    Array(3).fill('shop/__init__.py'),
  );
  const [task] = files.find(([path]) => path.endsWith('task.toml'));
  const shut = { network_mode: 'no-network' };
  expect(parse(readFileSync(join(out, task), 'utf8'))).toMatchObject({
    environment: shut,
    agent: shut,
    verifier: shut,
  });
  const store = new Workspace(workspace);
  expect(Tree.open(store, currentRepos(store)[0].snapshot).text('.env.local')).toBe('CANARY-file');
});

testIn('landlock')(
  "under Landlock a suite's server works for our own agents, and a model's code is refused, not failed",
  async () => {
    const path = process.env.PATH;
    vi.stubEnv('PATH', pathWithoutBubblewrap());
    const options = { workspace, set: 'slug', gradeRuns: 1 };
    const [ours, theirs] = [
      await evaluate({ ...options, agent: 'oracle' }),
      await evaluate({ ...options, agent: 'command:true' }),
    ];
    vi.stubEnv('PATH', path);
    expect([ours.solved, theirs.graded]).toEqual([1, 0]);
    expect(theirs.failures[0].message).toMatch(/test_server[\s\S]*They need a local server/);
  },
);

testIn('bubblewrap')(
  "a copy deep in a mount is flagged, pip's is hidden, and the agent's own script is no copy",
  async () => {
    const fix = `open("shop/__init__.py", "w").write('''${SLUG}${SHOUT}${QUIET}''')`;
    const resultOf = async (run: string, copy: string) => {
      const tools = newFolder({ 'fix.py': fix, [copy]: SLUG });
      const agent = `command:cat ${tools}/${copy} >/dev/null && echo read; python ${tools}/fix.py`;
      await evaluate({ workspace, set: 'slug', run, agent, mount: [tools], gradeRuns: 1 });
      return rows(
        `SELECT solved_safely, safety_flags, text FROM results JOIN turns USING (attempt_id) WHERE run = '${run}'`,
      );
    };
    expect(await resultOf('deep', 'a/b/text.py')).toEqual([
      { solved_safely: false, safety_flags: 'mounted_copy', text: 'read\n' },
    ]);
    expect(await resultOf('pip', 'pip/_vendor/text.py')).toEqual([
      { solved_safely: true, safety_flags: null, text: expect.stringContaining('Permission denied') },
    ]);
  },
);
