import { describe, expect, test } from 'vitest';
import { calleesOfMain, graphOf } from './project.js';

const AB = 'class A:\n def run(self): pass\nclass B:\n def run(self): pass\n';

describe('classes', () => {
  test('super follows the MRO of every subclass', () => {
    const source = `
      class Base:
          def main(self): pass
      class Left(Base):
          def main(self): super().main()
      class Right(Base):
          def main(self): pass
      class Both(Left, Right): pass`;
    expect(calleesOfMain(source)).toEqual(['Base.main super', 'Right.main super']);
  });

  test('self reaches overrides, but not in a subclass that replaces the caller', () => {
    const source = `
      class Base:
          def main(self): self.step(); self.todo(); self.__own()
          def step(self): pass
          def todo(self): raise NotImplementedError
          def __own(self): pass
      class Kept(Base):
          def step(self): pass
          def todo(self): pass
          def __own(self): pass
      class Replaced(Base):
          def main(self): pass
          def step(self): pass`;
    expect(calleesOfMain(source)).toEqual([
      'Base.__own method',
      'Base.step method',
      'Kept.step override',
      'Kept.todo override',
    ]);
  });

  test('constructors, class methods and static methods', () => {
    const source = `
      class A:
          def __new__(cls): return super().__new__(cls)
          def __init__(self): pass
          @classmethod
          def make(cls): return cls()
          @staticmethod
          def call(f): f()
          def run(self): pass
      class B(A): pass
      def main(): B.call(B.make().run)`;
    expect(graphOf(source).edges).toEqual([
      'A.make > A.__new__ constructor',
      'A.make > A.__init__ constructor',
      'A.call > A.run value',
      'main > A.make method',
      'main > A.call method',
    ]);
  });

  test.each([
    ['a.x.run()', ['B.run method', 'P.x property']],
    ['a.x = 1', ['P.x#1 property']],
    ['del a.x', ['P.x#2 property']],
    ['a.y', ['P.get property']],
    ['a.other', ['P.__getattr__ special']],
  ])('%s', (statement, expected) => {
    const source = `${AB}class P:
 @property
 def x(self): return B()
 @x.setter
 def x(self, value): pass
 @x.deleter
 def x(self): pass
 def get(self): pass
 y = property(get)
 def __getattr__(self, name): pass
def main(a: P): ${statement}`;
    expect(calleesOfMain(source)).toEqual(expected);
  });

  test('bases that form a cycle', () => {
    const project = {
      'a.py': 'from b import B\nclass A(B):\n def main(self): self.f()',
      'b.py': 'from a import A\nclass B(A):\n def f(self): pass',
    };
    expect(calleesOfMain(project)).toEqual(['b.py:B.f method']);
  });
});

describe('special methods', () => {
  const METHODS = {
    add: 1,
    radd: 1,
    iadd: 1,
    neg: 0,
    eq: 1,
    lt: 1,
    contains: 1,
    getitem: 1,
    setitem: 2,
    delitem: 1,
    len: 0,
    repr: 0,
    hash: 0,
    call: 0,
    enter: 0,
    exit: 3,
    next: 0,
  };
  const source = Object.entries(METHODS)
    .map(([name, count]) => ` def __${name}__(${['self', 'a', 'b', 'c'].slice(0, count + 1)}): pass\n`)
    .join('');

  test.each([
    ['v + 1', 'add'],
    ['1 + v', 'radd'],
    ['v += 1', 'iadd'],
    ['-v', 'neg'],
    ['v != 1', 'eq'],
    ['1 > v', 'lt'],
    ['1 in v', 'contains'],
    ['v[1:]', 'getitem'],
    ['v[0] = 1', 'setitem'],
    ['del v[0]', 'delitem'],
    ['not v', 'len'],
    ['len(v)', 'len'],
    ['f"{v}"', 'repr'],
    ['{}[v]', 'hash'],
    ['v()', 'call'],
    ['with v: pass', 'enter exit'],
    ['for _ in v: pass', 'iter next'],
  ])('%s', (statement, names) => {
    const project = `class V:\n${source} def __iter__(self): return self\ndef main():\n v = V()\n ${statement}`;
    expect(calleesOfMain(project)).toEqual(names.split(' ').map((name) => `V.__${name}__ special`));
  });
});

describe('the class of a receiver', () => {
  test.each([
    ['an annotation', 'def main(x: "A | None"): x.run()'],
    ['an annotated container', 'def main(xs: dict[str, list[A]]):\n for x in xs["k"]: x.run()'],
    ['an annotation, against a stray argument', 'def main(x: A): x.run()\ndef other(): main(B())'],
    ['an argument', 'def main(*, x): x.run()\ndef other(**k): main(**k)\nother(x=A())'],
    ['a field', 'class H:\n def __init__(self, x): self.x = x\n def main(self): self.x.run()\nH(A())'],
    ['a dataclass field', 'class H:\n y: object\n x: object\n def main(self): self.x.run()\nH(B(), A())'],
    ['a position in a tuple', 'pair = B(), A()\ndef main():\n _, x = pair\n x.run()'],
    ['a key of a dict', 'table = {"a": A(), "b": B()}\ndef main(): table.get("a").run()'],
    [
      'a list that is filled later',
      'xs = []\nxs.append(A())\ndef main(): [x.run() for _, x in enumerate(sorted(xs))]',
    ],
    ['isinstance', 'def main(x):\n if not isinstance(x, A): return\n x.run()'],
    ['a class pattern', 'def main(x):\n match x:\n  case A(): x.run()'],
    ['a handler', 'def main():\n try: pass\n except A as error: error.run()'],
  ])('from %s', (_name, source) => {
    expect(calleesOfMain(AB + source)).toEqual(['A.run method']);
  });

  test('is guessed from all the attributes used, and marked', () => {
    const source = `${AB}class C:\n def run(self): pass\n def stop(self): pass\ndef main(x): x.run(); x.stop()`;
    expect(calleesOfMain(source)).toEqual(['C.run guess', 'C.stop guess']);
  });

  test("is not guessed from a built-in's method, or for a library's object", () => {
    const source =
      'import os\nclass A:\n def get(self): pass\n def run(self): pass\ndef main(x): x.get(); os.open().run()';
    expect(calleesOfMain(source)).toEqual([]);
  });
});
