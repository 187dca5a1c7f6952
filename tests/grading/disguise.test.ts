// What the disguise changes in the original code, given what the solver sees.
import { beforeAll, expect, test } from 'vitest';
import { applyRule } from '../../src/grading/rules.js';
import { sharedEnvironment } from '../support/fixtures.js';

let host: Awaited<ReturnType<typeof sharedEnvironment>>;
beforeAll(async () => {
  host = await sharedEnvironment();
});

interface Given {
  /** The files that the solver sees, apart from the module. */
  files?: Record<string, string>;
  /** The rest of the module, which the solver sees too. */
  rest?: string;
  /** The body that the solver sees. */
  left?: string;
  hidden?: string;
  name?: string;
}

/** Disguises the body of one method, and returns the new module and the texts of the details. */
async function disguised(
  body: string,
  { files, rest = '', left = 'pass', hidden = '', name = 'run' }: Given,
) {
  const moduleWith = (code: string) =>
    Buffer.from(`${rest}\nclass Box:\n    def ${name}(self, x=0):\n${code.replace(/^/gm, '        ')}\n`);
  const others = Object.entries(files ?? {}).map(([path, text]) => [path, Buffer.from(text)]);
  const result = await applyRule(
    host,
    'disguise',
    { 'lib.py': moduleWith(body) },
    { 'lib.py': moduleWith(left), ...Object.fromEntries(others) },
    ['lib.py'],
    [Buffer.from(hidden)],
    [],
  );
  return { code: result.files['lib.py'].toString(), details: result.details.map(({ text }) => text) };
}

test.each([
  ['raise ValueError("too big")', "ValueError('gbb ovt')"],
  ['raise ValueError(f"too big: {x!r:>5}")', "f'gbb ovt: {x!r:>5}'"],
  ['raise ValueError("too %s big %(n)d" % x)', "'gbb %s ovt %(n)d' % x"],
  ['raise ValueError("too {size} big".format(size=x))', "'gbb {size} ovt'.format(size=x)"],
  ['text = "too big"\nraise ValueError(text)', "text = 'gbb ovt'"],
  ['raise Invalid(x or "too big", code="size")', "Invalid(x or 'gbb ovt', code='size')"],
  ['warnings.warn("too big", UserWarning)', "warn('gbb ovt', UserWarning)"],
  ['log.info("too big")', "info('gbb ovt')"],
  ['sys.exit("too big")', "exit('gbb ovt')"],
  ['assert x, "too big"', "assert x, 'gbb ovt'"],
])('the message in %j is reworded', async (body, expected) => {
  expect((await disguised(body, {})).code).toContain(expected);
});

const REPORTS = `
class Note:
    message: str
def add(message, code): ...
def send(msg): ...
`;

test.each([
  ['add(f"{x!r} is too big", "size")', "add(f'{x!r} vf gbb ovt', 'size')"],
  ['msg = "too big"\nadd(msg, "size")', "msg = 'gbb ovt'"],
  ['return Note("too big")', "Note('gbb ovt')"],
  ['return dict(message="too big", kind="a b")', "message='gbb ovt', kind='a b'"],
  ['add(x, "wrong-size")', "add(x, 'jebat-fvmr')"],
  ['add(x, "max_size")\nreturn self.max_size', 'add(x, "max_size")'],
  ['add(x, "wrong-size")\nreturn {"wrong-size": 1}', 'add(x, "wrong-size")'],
  ['open(x, encoding="utf-eight")', 'encoding="utf-eight"'],
  ['send("PING server")', 'send("PING server")'],
  ['msg = "PING server"\nsend(msg)', 'msg = "PING server"'],
])('a report in %j is reworded only if it is a sentence or a made-up code', async (body, expected) => {
  expect((await disguised(body, { rest: REPORTS })).code).toContain(expected);
});

const RAISES = 'raise ValueError("the box is full")';

test.each<[string, string, Given]>([
  ['a returned text', 'return "the box is full"', {}],
  ['a key', 'raise ValueError(x["size"])', {}],
  ['a message that the code looks for', `if "the box is full" in x:\n    ${RAISES}`, {}],
  ['a message that is a key', `codes = {"the box is full": 1}\n${RAISES}`, {}],
  ['a message that the code splits', `x.partition("the box is full")\n${RAISES}`, {}],
  ['a message in a docstring', RAISES, { left: '"""Says that the box is full."""' }],
  ['a message in a document', RAISES, { files: { 'docs/a.rst': 'ValueError: The box\nis full' } }],
  ['a message in a shown test', RAISES, { files: { 'test_a.py': 'raises(E, match="the box is full")' } }],
  ['a message that a mutant keeps', `if x > 1:\n    ${RAISES}`, { left: `if x > 2:\n    ${RAISES}` }],
  ['a private name that other code uses', 'self._items = x', { hidden: '_items', rest: 'Box()._items' }],
  [
    'a private name in a document',
    'self._items = x',
    { hidden: '_items', files: { 'README.md': 'Read `_items`.' } },
  ],
  ['a name that no hidden test mentions', 'self._items = x', {}],
  ['a name that Python reads', 'self.__doc__ = x', { hidden: '__doc__' }],
  ['an attribute named as its parameter', 'self.x = x', { hidden: 'box.x' }],
  [
    'a repr that a document shows',
    'return "<Box 1>"',
    { name: '__repr__', hidden: 'repr(box)', files: { 'README.md': '>>> box\n<Box 1>' } },
  ],
])('%s is left alone', async (_, body, given) => {
  expect((await disguised(body, given)).details).toEqual([]);
});

test('only the words that the solver cannot see are changed', async () => {
  const files = { 'test_a.py': 'raises(E, match="is full")' };
  expect((await disguised(RAISES, { files })).code).toContain("'gur obk is full'");
});

test.each([
  ['A box is full.', "f'{x} is full vfshyy'"],
  ['ValueError: 3 is full', 'f"{x} is full"'],
  ['It raises "N is full" at once.', 'f"{x} is full"'],
])('with the document %j, the whole text of a message is %j', async (text, expected) => {
  const { code } = await disguised('raise ValueError(f"{x} is full")', { files: { 'README.md': text } });
  expect(code).toContain(expected);
});

test('pieces that are seen in different places do not reveal the message, but each piece stays', async () => {
  const files = { 'test_a.py': 'raises(E, match="the box is empty")\nraises(E, match="disk is full")' };
  expect((await disguised(RAISES, { files })).code).toContain("'the box is gurobkvfshyy is full'");
});

test('an exception of another module has a message even where it is not raised', async () => {
  const files = { 'errors.py': 'class Invalid(Exception): pass\nclass Full(Invalid): pass' };
  expect((await disguised('x.append(errors.Full("too big"))', { files })).details).toEqual(["'too big'"]);
});

test.each([
  ['self._items = x\nreturn getattr(self, "_items")', 'box._items', '_items'],
  ['self.__items = x', 'box._Box__items', '__items'],
  ['self.items = x', 'box.items', 'items'],
])('the name in %j is changed in every use', async (body, hidden, name) => {
  const { code, details } = await disguised(body, { hidden });
  expect(details).toEqual([name]);
  expect(code).not.toContain('items');
});

test('a repr that nothing shows is changed', async () => {
  const { code } = await disguised('return "<Box>"', {
    name: '__repr__',
    hidden: 'repr(box)',
    files: { 'README.md': 'Box(1)' },
  });
  expect(code).toContain("return ' ' + '<Box>' + ' '");
});
