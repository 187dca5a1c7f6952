// The default install, with the real installers and an index of our own on loopback.
import { execFileSync } from 'node:child_process';
import { existsSync, rmSync } from 'node:fs';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { delimiter, join } from 'node:path';
import { afterEach, describe, expect, onTestFinished, test, vi } from 'vitest';
import { status } from '../../src/index.js';
import { withLocalPool } from '../../src/jobs/local-pool.js';
import type { JobContext } from '../../src/jobs/spec.js';
import { openSuite, runWholeSuite } from '../../src/pytest/suite.js';
import { findInterpreter } from '../../src/repos/environment/interpreter.js';
import type { RepoSettings } from '../../src/repos/request.js';
import { readRecord } from '../../src/store/records.js';
import { builtOnce } from '../support/fixtures.js';
import type { Files } from '../support/folders.js';
import { useHome, wheel } from '../support/packages.js';
import { SANDBOX } from '../support/sandbox.js';
import { addFiles, statusesOf, suiteOf } from '../support/suites.js';

afterEach(() => vi.unstubAllEnvs());

const SLOW = { tags: ['slow'] };

const RELEASES: [day: string, files: Record<string, Buffer>][] = [
  ['2024-01-05', wheel('middle', '1', 'from deep import OLD', ['deep'])],
  ['2024-01-05', wheel('deep', '1', 'OLD = 1')],
  ['2024-03-01', wheel('shop', '1')],
  ['2025-01-05', wheel('deep', '2', 'NEW = 1')],
  ['2025-01-05', wheel('core', '9', 'WHERE = "index"')],
  ['2025-01-05', wheel('uses_core', '1', '', ['core'])],
  ['2025-01-05', wheel('trustme', '1', 'import uvicorn')],
  ['2025-01-05', wheel('uvicorn', '1')],
  ['2025-01-05', wheel('stranger', '1')],
];

/** Makes these releases, pytest and a build back end the only packages. Returns the paths that get requested. */
async function useIndex(installer: string, hasTimes = true): Promise<string[]> {
  const { executable } = await findInterpreter(null);
  const tools = await builtOnce('tool-wheels', async (folder) => {
    execFileSync(executable, ['-m', 'pip', 'download', '--quiet', '--dest', folder, 'pytest', 'flit_core']);
  });
  const wheels = RELEASES.flatMap(([day, files]) =>
    Object.entries(files).map(([filename, content]) => ({ day, filename, content })),
  );
  const requests: string[] = [];
  const server = createServer(({ url = '' }, response) => {
    requests.push(url);
    const name = /^\/simple\/(.*)\/$/.exec(url)?.[1]?.replaceAll('-', '_');
    const files = wheels
      .filter(({ filename }) => filename.startsWith(`${name}-`))
      .map(({ day, filename }) => ({
        filename,
        url: `/${filename}`,
        hashes: {},
        ...(hasTimes && { 'upload-time': `${day}T12:00:00Z` }),
      }));
    const page = files.length ? JSON.stringify({ meta: { 'api-version': '1.0' }, name, files }) : undefined;
    const links =
      url === '/links/'
        ? wheels.map(({ filename }) => `<a href="/${filename}">${filename}</a>`).join('')
        : undefined;
    const content = page ?? links ?? wheels.find(({ filename }) => url === `/${filename}`)?.content;
    response
      .writeHead(content ? 200 : 404, {
        'content-type': page
          ? 'application/vnd.pypi.simple.v1+json'
          : links
            ? 'text/html'
            : 'application/zip',
      })
      .end(content);
  });
  await new Promise<void>((resolve) => server.listen(0, '127.0.0.1', resolve));
  onTestFinished(() => void server.close());
  useHome({});
  vi.stubEnv('PIP_INDEX_URL', `http://127.0.0.1:${(server.address() as AddressInfo).port}/simple`);
  vi.stubEnv('PIP_FIND_LINKS', tools);
  const path = (process.env.PATH ?? '')
    .split(delimiter)
    .filter((folder) => installer === 'uv' || !existsSync(join(folder, 'uv')));
  vi.stubEnv('PATH', [join(executable, '..'), ...path].join(delimiter));
  return requests;
}

async function measure(files: Files, settings: RepoSettings = {}) {
  const { workspace, repo } = await addFiles(files, { baselineRuns: 1, ...settings });
  const context = { workspace, sandbox: SANDBOX, signal: new AbortController().signal } as JobContext;
  const baseline = await withLocalPool(context, 1, (executor) =>
    executor.run({ kind: 'baseline', repo_id: repo.id }),
  );
  const record = readRecord(workspace, 'environment', repo.environment_id);
  /** The tests that fail after the environment is built again from its record. */
  const failingAfterRebuild = async (): Promise<number[]> => {
    rmSync(workspace.path('cache', 'environments'), { recursive: true });
    const suite = await openSuite(context, repo);
    return (await runWholeSuite(suite, suite.tree)).failing;
  };
  return {
    workspace,
    baseline,
    record,
    failingAfterRebuild,
    statuses: baseline.tests.map((one) => one.status),
  };
}

const pyproject = (name: string, dependencies: string[], more = ''): string =>
  `build-system = { requires = ["flit_core"], build-backend = "flit_core.buildapi" }
   project = { name = "${name}", version = "1", description = "", dependencies = ${JSON.stringify(dependencies)} }
   ${more}`;

const OLD_RELEASE = {
  'pyproject.toml': pyproject('shop', ['middle']),
  'PKG-INFO': 'Name: shop\nVersion: 1\n',
  'shop.py': 'import middle\n',
  'test_a.py': 'import shop\ndef test_a(): pass\n',
};

describe.each(['uv', 'pip'])('with %s', (installer) => {
  test('well-known modules are added and recorded, and no other name is looked up', SLOW, async () => {
    const requests = await useIndex(installer);
    const { workspace, record, baseline, statuses, failingAfterRebuild } = await measure({
      'shop.py': '',
      'test_a.py': 'import shop, trustme\ndef test_a(): pass\n',
      'test_b.py': 'import stranger\ndef test_b(): pass\n',
    });
    expect(statuses).toEqual(['passing']);
    expect(record.added_packages).toEqual(['trustme', 'uvicorn']);
    expect(requests.join()).not.toContain('stranger');
    expect(baseline.warning).toMatch(
      /Only 1 of 2 tests[\s\S]*stranger is missing.*trustme==1 uvicorn==1 PACKAGE/,
    );
    expect((await status({ workspace: workspace.root })).install_choices).toEqual([
      { repo: expect.any(String), choice: 'we added packages that the tests need: trustme, uvicorn' },
    ]);
    expect(await failingAfterRebuild()).toEqual([]);
  });

  test('with no-index, packages come from a page of find-links', SLOW, async () => {
    const requests = await useIndex(installer);
    const links = process.env.PIP_INDEX_URL.replace('simple', 'links/');
    vi.stubEnv('PIP_FIND_LINKS', `${process.env.PIP_FIND_LINKS} ${links}`);
    vi.stubEnv('PIP_NO_INDEX', '1');
    const { statuses } = await measure({
      'pyproject.toml': pyproject('shop', ['uvicorn']),
      'shop.py': 'import uvicorn\n',
      'test_a.py': 'import shop\ndef test_a(): pass\n',
    });
    expect(statuses).toEqual(['passing']);
    expect(requests.join()).not.toContain('/simple');
  });

  test('an old release gets the dependencies of its date', SLOW, async () => {
    await useIndex(installer);
    const { record, statuses } = await measure(OLD_RELEASE);
    expect(statuses).toEqual(['passing']);
    expect(record).toMatchObject({
      dependency_date: '2024-03-01',
      frozen: expect.arrayContaining(['deep==1']),
    });
  });

  test(
    'the members of a workspace come from the snapshot, and the lock gives the other versions',
    SLOW,
    async () => {
      const requests = await useIndex(installer);
      const { record, statuses, failingAfterRebuild } = await measure({
        'pyproject.toml': pyproject(
          'shop',
          ['core', 'uses-core'],
          'tool.uv.workspace.members = ["packages/*"]',
        ),
        'uv.lock': 'package = [{ name = "deep", version = "1", source.registry = "x" }]',
        'packages/core/pyproject.toml': pyproject('core', ['middle']),
        'packages/core/src/core.py': 'import middle\nWHERE = "snapshot"\n',
        'shop/__init__.py': 'from core import WHERE\n',
        'test_a.py': 'import shop\ndef test_a(): assert shop.WHERE == "snapshot"\n',
      });
      expect(statuses).toEqual(['passing']);
      expect(record).toMatchObject({ local_packages: ['packages/core'], lock_file: 'uv.lock' });
      expect(requests.filter((url) => url.startsWith('/core-'))).toEqual([]);
      expect(await failingAfterRebuild()).toEqual([]);
    },
  );
});

test(
  'an index without upload times is named as the reason why old versions were not tried',
  SLOW,
  async () => {
    await useIndex('uv', false);
    await expect(measure(OLD_RELEASE)).rejects.toThrow(/cannot import name 'OLD'[\s\S]*gives no upload time/);
  },
);

test('a member that is not in the snapshot is not taken from the index', SLOW, async () => {
  await useIndex('uv');
  const files = {
    'pyproject.toml': pyproject('shop', ['core'], 'tool.uv.sources.core.workspace = true'),
    'shop.py': '',
  };
  await expect(measure(files)).rejects.toThrow(/takes core from a folder that is not in the snapshot/);
});

const BUILDS = {
  versioningit: {
    'pyproject.toml': `
      build-system = { requires = ["setuptools", "versioningit"], build-backend = "setuptools.build_meta" }
      project = { name = "shop", dynamic = ["version"] }
      tool.versioningit.write.file = "src/shop/_version.py"`,
  },
  'meson-python': {
    'pyproject.toml':
      'build-system = { requires = ["meson-python"], build-backend = "mesonpy" }\nproject = { name = "shop", version = "1" }',
    'version.in': '__version__ = "@V@"\n',
    'meson.build': `
      project('shop')
      py = import('python').find_installation()
      py.install_sources('src/shop/__init__.py', subdir: 'shop')
      configure_file(input: 'version.in', output: '_version.py', configuration: {'V': '0.1.0'}, install_dir: py.get_install_dir() / 'shop')
      `,
  },
};

test.each(Object.entries(BUILDS))(
  'a project of %s is built, and its tests import the work tree',
  SLOW,
  async (_name, build) => {
    const files = {
      ...build,
      'src/shop/__init__.py': 'from ._version import __version__\n',
      'tests/test_a.py': 'import shop\ndef test_a(): assert shop.__version__ == "0.1.0"\n',
    };
    const suite = await suiteOf(files, { ownEnvironment: true });
    expect(statusesOf(suite)).toEqual({ test_a: 'passing' });
    expect(suite.baseline.imported).toEqual(['src/shop/__init__.py']);
  },
);
