import { execFileSync } from 'node:child_process';
import { gzipSync } from 'node:zlib';
import { zipSync } from 'fflate';
import { expect, test } from 'vitest';
import { Fingerprints } from '../../src/grading/copies/fingerprints.js';
import { searchTree } from '../../src/grading/copies/search.js';
import { Tree } from '../../src/repos/tree.js';
import { dedent } from '../support/folders.js';
import { addFiles } from '../support/suites.js';

const WRAP = dedent(`
  def wrap(text, width):
      """Break a text into lines."""
      lines, current = [], ""
      for word in text.split():
          # A word never breaks.
          if current and len(current) + len(word) >= width:
              lines.append(current)
              current = word
          else:
              current = f"{current} {word}".strip()
      if current:
          lines.append(current)
      return lines or [text.strip()]
  `);
const SLUG = 'def slug(text):\n    words = text.lower().split()\n    return "-".join(words)\n';
const COMMON = dedent(`
  def area(width, height, margin, scale):
      return (width - 2 * margin) * (height - 2 * margin) * scale * scale if width > margin and height > margin else 0
  class Point:
      def __init__(self, x, y):
          self.x = x
          self.y = y
  class Table:
      def get(self, key, default):
          try:
              return self[key]
          except KeyError:
              return default
  `);

test('a copy is found by its content, in any layout, and only where the code is distinctive', async () => {
  const ZIP = Buffer.from(zipSync({ 'shop/core.py': Buffer.from(WRAP) }));
  const copies = {
    'docs/renamed.py': WRAP.replace('def wrap', 'def fold').replaceAll('    ', '\t').replaceAll('\n', '\r\n'),
    'docs/reformatted.py': WRAP.replace(/ *#.*\n/, '')
      .replaceAll('"', "'")
      .replace('append(current)', 'append(\n current,\n)'),
    'docs/older.py': WRAP.replace('lines or [text.strip()]', 'lines'),
    'docs/notebook.ipynb': JSON.stringify({ source: WRAP.split(/(?<=\n)/) }, null, 1),
    'docs/one-line.json': JSON.stringify({ code: WRAP }),
    'docs/fix.patch': WRAP.replace(/^/gm, '+'),
    'docs/page.html': WRAP.replace(/\w+/g, '<span class="n">$&</span>').replaceAll('"', '&quot;'),
    'shop/old copy.py': WRAP.replace('def wrap', 'def wrap(): pass\nif 0'),
    'docs/backup.xz': execFileSync(
      'python3',
      ['-c', 'import lzma, sys; sys.stdout.buffer.write(lzma.compress(sys.stdin.buffer.read()))'],
      { input: WRAP },
    ),
    'docs/backup.py.gz': gzipSync(WRAP),
    'docs/shop-1-py3-none-any.whl': ZIP,
    'docs/padded.zip': Buffer.concat([ZIP, Buffer.alloc(512)]),
    'docs/wrong-checksum.zip': Buffer.from(ZIP).fill(
      0,
      ZIP.indexOf('PK\x01\x02') + 16,
      ZIP.indexOf('PK\x01\x02') + 20,
    ),
  };
  const { workspace, repo } = await addFiles({
    ...copies,
    'shop/__init__.py': WRAP + SLUG + COMMON,
    'shop/twin.py': WRAP.replace('def wrap', 'def twin'),
    'docs/short.md': SLUG,
    'docs/idiom.py': SLUG.replace('def slug', 'def other'),
    'docs/common.py': COMMON.replace('Table', 'Other'),
    'docs/half.py': WRAP.split('\n').slice(0, 6).join('\n'),
    'history.bundle': 'packed',
    'docs/broken.zip': 'not an archive',
  });
  const tree = Tree.open(workspace, repo.snapshot);
  const found = await searchTree(await Fingerprints.of(repo, tree), repo, tree);
  const both = ['shop/__init__.py:wrap:0', 'shop/twin.py:twin:0'];
  expect(Object.fromEntries(found)).toEqual({
    ...Object.fromEntries(Object.keys(copies).map((path) => [path, both])),
    'history.bundle': expect.arrayContaining(both),
    'docs/short.md': ['shop/__init__.py:slug:0'],
  });
});
