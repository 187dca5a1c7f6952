// Repositories of kinds that trip test engines, through the whole of `screen`.

import { expect, test } from 'vitest';
import { corrupt, evaluate, screen, select, sql, status } from '../../src/index.js';
import { cli } from '../support/cli.js';
import { addWithPytest } from '../support/fixtures.js';
import { type Files, newPath } from '../support/folders.js';

async function screened(files: Files) {
  const workspace = newPath();
  await addWithPytest(workspace, files, 'shop');
  expect((await screen({ workspace })).failures).toEqual([]);
  const rows = async (query: string) => (await sql({ workspace, query })).rows.map(Object.values);
  return { workspace, rows };
}

test('each check finds its kind of fault, and what follows is right', async () => {
  const { workspace, rows } = await screened({
    // Like a compiler, `translated` runs a function's source and never calls the function.
    'shop.py': `
      import inspect


      def square(n):
          return n * n


      def double(n):
          return n * 2


      def translated(function):
          names = {}
          exec(inspect.getsource(function), names)
          return names[function.__name__]
      `,
    'conftest.py': `
      def pytest_collection_modifyitems(config, items):
          if config.option.tbstyle == "short":
              items[:] = [item for item in items if item.name != "test_lost"]
      `,
    'test_shop.py': `
      from shop import double, square, translated

      def test_square(): assert translated(square)(3) == 9
      def test_double(): assert double(3) == 6
      def test_line(): assert double.__code__.co_firstlineno == 8
      def test_lost(): pass
      `,
  });
  expect(await rows('SELECT check_name, passed, detail FROM repo_checks ORDER BY 1')).toEqual([
    ['fast_path', false, expect.stringMatching(/Without square .* fails 1 test, .* no test runs it/)],
    ['neutral_edit', false, expect.stringContaining('1 of its 3 tests')],
    ['plain_pytest', false, expect.stringContaining('test_lost is not in the baseline')],
  ]);
  expect(await rows("SELECT test_id, message FROM tests WHERE status = 'set_aside'")).toEqual([
    ['test_shop.py::test_line', expect.stringMatching(/neutral edit[\s\S]*== 8/)],
  ]);
  expect(
    await rows(
      'SELECT qualname, s.failing_tests, route FROM screenings s JOIN functions USING (function_id) ORDER BY 1',
    ),
  ).toEqual([
    ['double', 1, 'fresh'],
    ['square', 1, 'fresh'],
    ['translated', 1, 'fresh'],
  ]);
  expect((await status({ workspace })).failed_checks).toHaveLength(3);
  expect((await cli(workspace, 'status')).stdout).toContain(
    'shop failed the check fast_path. Without square',
  );

  // This repair moves the line that the test which was set aside looks at.
  await select({ workspace, set: 's', sql: "FROM functions WHERE qualname = 'square'" });
  await corrupt({ workspace, set: 's', minFailing: 1 });
  const agent = "command:sed -i 's/    pass/    result = n ** 2\\n    return result/' shop.py";
  expect(await evaluate({ workspace, set: 's', agent, network: false, gradeRuns: 1 })).toMatchObject({
    solved: 1,
    flagged: 0,
  });
});

test('a test stays graded where comparing a value would change the value', { tags: ['slow'] }, async () => {
  const { workspace, rows } = await screened({
    'shop.py': `
      from collections.abc import Mapping


      class Stock(Mapping):
          def __init__(self):
              self.reads = []

          def __getitem__(self, key):
              self.reads.append(key)
              return 1

          def __iter__(self):
              return iter("ab")

          def __len__(self):
              return 2


      class Guests:
          asked = 0

          def __contains__(self, name):
              self.asked += 1
              return name == "ada"
      `,
    'test_shop.py': `
      from shop import Guests, Stock

      def test_reads():
          stock = Stock()
          assert (stock["b"], len(stock), list(stock), stock.reads) == (1, 2, ["a", "b"], ["b"])

      def test_asked():
          guests = Guests()
          assert "ada" in guests and guests.asked == 1
      `,
  });
  expect(await rows('SELECT status FROM tests')).toEqual([['passing'], ['passing']]);
  expect(await rows("SELECT passed, detail FROM repo_checks WHERE check_name = 'neutral_edit'")).toEqual([
    [true, expect.stringContaining('In 1 test, the grader will not look')],
  ]);
  await select({ workspace, set: 's', sql: "FROM functions WHERE qualname = 'Guests.__contains__'" });
  await corrupt({ workspace, set: 's', minFailing: 1 });
  const agent = `command:sed -i 's/        pass/        self.asked += 1\\n        return name in ["ada"]/' shop.py`;
  expect(await evaluate({ workspace, set: 's', agent, network: false, gradeRuns: 1 })).toMatchObject({
    solved: 1,
  });
});
