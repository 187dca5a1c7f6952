import { execFileSync } from 'node:child_process';
import { chmodSync, readFileSync, statSync } from 'node:fs';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { zipSync } from 'fflate';
import { create } from 'tar';
import { afterEach, beforeEach, expect, onTestFinished, test, vi } from 'vitest';
import { fetchSource } from '../../src/repos/sources/fetch.js';
import { compareVersions, normalVersion } from '../../src/repos/sources/package-name.js';
import { ReleaseHistory } from '../../src/repos/sources/release-history.js';
import { fileServer } from '../support/file-server.js';
import { newFolder, newPath } from '../support/folders.js';

beforeEach(() => {
  for (const name of Object.keys(process.env).filter((name) => /^PIP_|_proxy$/i.test(name)))
    vi.stubEnv(name, undefined);
  vi.stubEnv('PIP_CONFIG_FILE', '/dev/null');
});
afterEach(() => vi.unstubAllEnvs());

function tar(): Buffer {
  const cwd = newFolder({ 'p-1/p.py': 'x = 1\n'.repeat(1000), 'p-1/run.sh': '' });
  chmodSync(join(cwd, 'p-1/run.sh'), 0o654);
  const file = newPath('p.tar');
  create({ file, cwd, sync: true }, ['p-1']);
  return readFileSync(file);
}

const fetched = (version: string) => fetchSource(`pypi:p==${version}`, newFolder({}));

function findLinks(files: Record<string, Buffer>): string {
  const folder = newFolder(files);
  vi.stubEnv('PIP_NO_INDEX', '1');
  vi.stubEnv('PIP_FIND_LINKS', folder);
  return folder;
}

test('versions are equal and ordered as in PEP 440', () => {
  const ascending = [
    ['1.0.dev1', '1dev01'],
    ['1.0a0.dev1'],
    ['1.0a0', '1.0-ALPHA'],
    ['1.0b2', '1.0.beta.2'],
    ['1.0rc1', '1.0c1', '1.0-preview1', '1.0pre_1'],
    ['1.0', 'v1', '0!01.0.0'],
    ['2.1.post1.dev0'],
    ['2.1-1', '2.1.post1', '2.1r1', '2.1.0-rev-1'],
    ['2.1.1'],
    ['2.11'],
    ['1!0.1'],
  ];
  expect(new Set(ascending.flat().map(normalVersion)).size).toBe(ascending.length);
  for (const [at, same] of ascending.entries())
    for (const [other, versions] of ascending.entries())
      for (const version of versions) expect(compareVersions(same[0], version)).toBe(Math.sign(at - other));
});

test('a version finds the file that pip finds', async () => {
  const names = ['P-2.11.tar', 'p-2.1-1.tar', 'p-3.0+ours.9.tar', 'p-3.0+ours.10.tar', 'p-v4.0c1.tar'];
  const content = tar();
  findLinks(Object.fromEntries(names.map((name) => [name, content])));
  const found = await Promise.all(['2.1.post1', '2.11', '3', '4rc1'].map(fetched));
  expect(found.map(({ version }) => version)).toEqual(['2.1-1', '2.11', '3.0+ours.10', 'v4.0c1']);
  await expect(fetched('2.1')).rejects.toThrow(/no version 2.1\./);
});

test('each format of archive gives the same files and run bits, and one that is cut short is refused', async () => {
  const plain = tar();
  const zip = zipSync({
    'p-1/p.py': [Buffer.from('x = 1\n'.repeat(1000)), { os: 3, attrs: 0o100600 << 16 }],
    'p-1/run.sh': [Buffer.alloc(0), { os: 3, attrs: 0o100755 << 16 }],
    '__MACOSX/._p-1': Buffer.alloc(0),
  });
  const packed = (module: string): Buffer =>
    execFileSync(
      'python3',
      ['-ISc', `import ${module}, sys; sys.stdout.buffer.write(${module}.compress(sys.stdin.buffer.read()))`],
      { input: plain },
    );
  const bz2 = packed('bz2');
  findLinks({
    'p-1.tar.gz': gzipSync(plain),
    'p-2.zip': Buffer.from(zip),
    'p-3.tar.bz2': bz2,
    'p-4.tar.xz': packed('lzma'),
    'p-5.tar.bz2': bz2.subarray(0, -20),
    'p-6.tar': plain.subarray(0, 3000),
  });
  for (const version of '1234') {
    const { folder } = await fetched(version);
    expect(readFileSync(join(folder, 'p.py')).length).toBe(6000);
    expect(['p.py', 'run.sh'].map((name) => statSync(join(folder, name)).mode & 0o100)).toEqual([0, 0o100]);
  }
  for (const version of '56')
    await expect(fetched(version)).rejects.toThrow(/Cannot unpack .* (damaged|Truncated)/);
});

test('find-links can name a page, or one archive', async () => {
  const folder = findLinks({ 'p-1.tar': tar(), 'index.html': Buffer.from('no links') });
  const server = await fileServer({
    '/links': '<base href="/files/"><a href="100%.txt"></a><a href="p-1.tar"></a>',
    '/files/p-1.tar': tar(),
  });
  for (const place of [
    folder,
    join(folder, 'p-1.tar'),
    `${server.url}/links`,
    `${server.url}/files/p-1.tar`,
  ]) {
    vi.stubEnv('PIP_FIND_LINKS', place);
    expect((await fetched('1')).origin).toBe('pypi:p==1');
  }
});

test('an extra index that answers 403 is skipped, and a yanked file gets a warning', async () => {
  const refusing = createServer((_request, response) => response.writeHead(403).end());
  await new Promise<void>((resolve) => refusing.listen(0, '127.0.0.1', resolve));
  onTestFinished(() => void refusing.close());
  const file = {
    filename: 'p-1.tar',
    url: '/p-1.tar',
    yanked: 'Broken',
    'upload-time': '2020-01-01T00:00:00Z',
  };
  const server = await fileServer({
    '/json/p/': JSON.stringify({ files: [file] }),
    '/html/p/': '<a href="/p-1.tar" data-yanked="">',
    '/p-1.tar': tar(),
  });
  vi.stubEnv('PIP_INDEX_URL', `${server.url}/html`);
  expect((await fetched('1')).notes).toEqual([expect.stringMatching(/p-1.tar is yanked.*no reason/)]);
  vi.stubEnv('PIP_INDEX_URL', `${server.url}/json`);
  vi.stubEnv('PIP_EXTRA_INDEX_URL', `http://127.0.0.1:${(refusing.address() as AddressInfo).port}`);
  expect((await fetched('1')).notes?.join()).toMatch(/skipped one index.*HTTP 403.*yanked.*Broken/);
  expect((await ReleaseHistory.of('p')).isYanked('1')).toBe(true);
  await expect(fetched('2')).rejects.toThrow(/HTTP 403.*no version 2/s);
});

test("an index's password may be in .netrc", async () => {
  const server = await fileServer({ '/p/': '<a href="/p-1.tar">', '/p-1.tar': tar() }, 'me:two words');
  const netrc = 'machine other login a password b\nmachine 127.0.0.1\n  login me\n  password "two words"\n';
  vi.stubEnv('PIP_INDEX_URL', server.url);
  vi.stubEnv('NETRC', join(newFolder({ netrc }), 'netrc'));
  expect((await fetched('1')).origin).toBe('pypi:p==1');
});
