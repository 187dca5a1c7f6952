// Code that is valid and unusual.
import { expect, test } from 'vitest';
import { add, analyze, select, sql } from '../../src/index.js';
import { newFolder, newPath } from '../support/folders.js';
import { calleesOfMain, extract } from './project.js';

test.each([
  'List[str] or None',
  'Dict[str, List[int] or None] and int',
  'int | List[int] if new else list',
  'List[int][0].x()',
  't.List[int] or None',
  'Callable[[int], str] + 1',
])('the annotation %s is read', (annotation) => {
  const source = `def g(): pass\ndef main(a: ${annotation} = g(), *b: ${annotation}) -> ${annotation}:\n    c: ${annotation} = g()\n`;
  expect(extract(source).functions[1].metrics?.parameter_count).toBe(2);
  expect(calleesOfMain(source)).toHaveLength(1);
});

const calleesWith = (head: string) =>
  calleesOfMain({
    'p/__init__.py': '',
    'p/a.py': 'def fmt(): pass',
    'p/base.py': '__all__ = ["_epoch"]\ndef _epoch(): pass',
    'p/b.py': `from .base import *\n${head}\ndef fmt(): pass\ndef today(): pass`,
    'p/m.py': 'from .a import *\nfrom .b import *\ndef main():\n    fmt(); today(); _epoch()',
  }).map((callee) => callee.split(' ')[0]);

test.each([
  '__all__ = ["today"]\n__all__ += ["_epoch"]',
  '__all__: list = []\n__all__.extend(("today", "fmt"))\n__all__.append("_epoch")\n__all__.remove("fmt")',
  '# See __all__.\n__all__ = "today _epoch".split()',
  'from . import base\n__all__ = ["today"] + base.__all__',
  'from .base import __all__ as more\n__all__ = [*more]\nif True:\n    __all__ += ["today"]',
  '__all__ = ["_epoch"]\n__all__[:0] = ["today"]',
])('a star import follows %j', (head) => {
  expect(calleesWith(head)).toEqual(['p/a.py:fmt', 'p/b.py:today', 'p/base.py:_epoch']);
});

test('a list that only a run could tell has every public name', () => {
  expect(calleesWith('__all__ = [name for name in dir() if name[0] != "_"]')).toEqual([
    'p/b.py:fmt',
    'p/b.py:today',
  ]);
});

test('a package that takes all from a module still gives that module its siblings', () => {
  const project = {
    'p/__init__.py': 'from .m import *',
    'p/events.py': 'def get(): pass',
    'p/m.py': 'from . import events\ndef main():\n    events.get()',
  };
  expect(calleesOfMain(project)).toEqual(['p/events.py:get name']);
});

test('a function that did not parse whole has no metrics, and moves no percentile', async () => {
  const [workspace, source] = [newPath(), 'def broken(a):\n    print "a"\n\ndef whole():\n    return 1\n'];
  await add({ workspace, sources: [newFolder({ 'p/__init__.py': source })] });
  await analyze({ workspace });
  await select({ workspace, set: 's', sql: 'FROM functions' });
  const query = 'SELECT qualname, cyclomatic, out_degree, difficulty FROM set_members ORDER BY 1';
  expect((await sql({ workspace, query })).rows.map(Object.values)).toEqual([
    ['broken', null, null, null],
    ['whole', 1, 0, 0.5],
  ]);
});
