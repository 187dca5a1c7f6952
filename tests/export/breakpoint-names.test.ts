import { execFileSync } from 'node:child_process';
import { expect, test } from 'vitest';
import { breakpointName } from '../../src/export/breakpoint-names.js';
import { parsed } from '../../src/python/functions.js';
import { dedent } from '../support/folders.js';

const SOURCE = dedent(`
  def outer():
      def inner(): pass
      def top(): pass
  def top(): pass
  class Box:
      @property
      def value(self): pass
      @value.setter
      def value(self, value): pass
      if True:
          def guarded(self): pass
      class Lid:
          async def close(self):
              def inner(): pass
  if False: pass
  elif False: pass
  else:
      def branch(): pass
  try: pass
  except Exception:
      def handled(): pass
  with open(''):
      def handled(): pass
      if True:
          def branch(): pass
  `);

/** For each name that the loader accepts, the line of the first match in ast.walk. */
const FIRST_MATCHES = `import ast, json, sys
found = {}
for node in ast.walk(ast.parse(sys.stdin.read())):
    if hasattr(node, "decorator_list"):
        found.setdefault(node.name, node.lineno)
    for item in node.body if isinstance(node, ast.ClassDef) else []:
        if hasattr(item, "args"):
            found.setdefault(f"{node.name}.{item.name}", item.lineno)
print(json.dumps(found))`;

test("a function gets a name exactly if Python's ast.walk finds that function by it", async () => {
  const lines: Record<string, number> = JSON.parse(
    execFileSync('python3', ['-c', FIRST_MATCHES], { input: SOURCE }).toString(),
  );
  const names: (string | undefined)[] = [];
  for (const definition of (await parsed(SOURCE)).definitions) {
    const name = await breakpointName(SOURCE, definition);
    if (name) expect(lines[name], name).toBe(definition.startLine);
    else expect(Object.values(lines), definition.qualname).not.toContain(definition.startLine);
    names.push(name);
  }
  expect(names.filter(Boolean)).toEqual([
    'outer',
    'inner',
    'top',
    'Box.value',
    'guarded',
    'Lid.close',
    'branch',
    'handled',
  ]);
});
