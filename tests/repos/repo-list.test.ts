import { join } from 'node:path';
import { expect, test } from 'vitest';
import { readRepoList } from '../../src/repos/repo-list.js';
import { newFolder } from '../support/folders.js';

const fileWith = (content: string | Buffer) => join(newFolder({ 'repos.toml': content }), 'repos.toml');

test('folders are found from the file, and keys may be spelled like flags', () => {
  const file = fileWith(
    Buffer.from(
      '\uFEFF[[Repos]]\r\nSource = "code/a"\r\ntest-command = "pytest -q"\r\ncode_path = "src"\r\n[[Repos]]\r\nsource = "pypi:b==1"\r\n',
      'utf16le',
    ),
  );
  expect(readRepoList(file)).toEqual([
    { source: join(file, '../code/a'), testCommand: 'pytest -q', codePath: ['src'] },
    { source: 'pypi:b==1' },
  ]);
});

test.each([
  ['[[repo]]\nsource = "a\n', /repos.toml, line 2/],
  ['[[repo]]\nsource = "a"\n[[repo]]\nsource = "b"\ninstal = "x"\n', /number 2.*instal/],
  ['[[repo]]\nsource = "a"\npython = 3.10\n', /python: write it in quotes/],
  ['[[repo]]\nname = "a"\n', /number 1: source/],
  ['[[project]]\nsource = "a"\n', /unknown key "project"/],
  ['# nothing\n', /lists no repositories/],
])('%j is refused with its place', (content, message) => {
  expect(() => readRepoList(fileWith(content))).toThrow(message);
});
