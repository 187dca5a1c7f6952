import { execFileSync } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { zipSync } from 'fflate';
import iconv from 'iconv-lite';
import { describe, expect, test } from 'vitest';
import { writeUserParquet } from '../../src/db/user-parquet.js';
import { compare, type ImportResultsOptions, importResults, sql } from '../../src/index.js';
import { newFolder, newPath } from '../support/folders.js';
import { fileOf } from '../support/studies.js';

const json = (value: unknown, name = 'r.json') => fileOf(JSON.stringify(value, null, 1), name);
const lines = (values: unknown[], name = 'r.jsonl') =>
  fileOf(values.map((one) => JSON.stringify(one)).join('\n'), name);

async function imported(
  file: string,
  options: Partial<ImportResultsOptions> = {},
  columns = 'agent, problem_id, solved',
) {
  const workspace = options.workspace ?? newPath();
  const { files } = await importResults({ workspace, files: [file], ...options });
  const { rows } = await sql({ workspace, query: `SELECT ${columns} FROM results ORDER BY ALL` });
  return { ...files[0], workspace, rows: rows.map((row) => Object.values(row).map(String).join(' ')) };
}

async function refusal(file: string, options: Partial<ImportResultsOptions> = {}): Promise<string> {
  const workspace = newPath();
  const error = await importResults({ workspace, files: [file], ...options }).then(
    () => undefined,
    (thrown) => thrown,
  );
  expect(error?.name).toBe('InputError');
  expect(existsSync(workspace)).toBe(false);
  return error.message.replace(file, 'FILE');
}

const LONG = [
  { model: 'a', instance_id: 'p1', resolved: true },
  { model: 'a', instance_id: 'p2', resolved: false },
  { model: 'b', instance_id: 'p1', resolved: false },
];
const EXPECTED = ['a p1 true', 'a p2 false', 'b p1 false'];
const column = (name: string) => LONG.map((row) => row[name]);

describe('tables', () => {
  test.each([
    ['an array', () => json(LONG)],
    ['JSON Lines', () => lines(LONG)],
    ['an array under a key', () => json({ version: 2, results: LONG })],
    [
      'lists by column',
      () =>
        json({ model: column('model'), instance_id: column('instance_id'), resolved: column('resolved') }),
    ],
    [
      "pandas' default",
      () => json(Object.fromEntries(Object.keys(LONG[0]).map((name) => [name, { ...column(name) }]))),
    ],
    ["pandas' index", () => json({ ...LONG })],
    [
      "pandas' split",
      () => json({ columns: Object.keys(LONG[0]), index: [0, 1, 2], data: LONG.map(Object.values) }),
    ],
    [
      'a wide table with NaN',
      () => fileOf('[{"task": "p1", "a": 1.0, "b": 0.0}, {"task": "p2", "a": 0.0, "b": NaN}]', 'r.json'),
    ],
    [
      'UTF-16 with CRLF',
      () => fileOf(iconv.encode(JSON.stringify(LONG, null, 1).replaceAll('\n', '\r\n'), 'utf-16'), 'r.txt'),
    ],
    ['gzip', () => fileOf(gzipSync(JSON.stringify(LONG)), 'r.json.gz')],
    [
      'py-irt',
      () =>
        lines([
          { subject_id: 'a', responses: { p1: 1, p2: 0 } },
          { subject_id: 'b', responses: { p1: 0, p2: null } },
        ]),
    ],
  ])('%s reads as the same attempts, and a second import adds none', async (_name, make) => {
    const file = make();
    const { rows, workspace } = await imported(file);
    expect(rows).toEqual(EXPECTED);
    expect(await imported(file, { workspace })).toMatchObject({ added: 0, rows: EXPECTED });
  });

  test('Parquet keeps its numbers, and a fault in it names a row', async () => {
    const file = newPath('a [1].parquet');
    const columns = 'model TEXT, instance_id TEXT, resolved BOOLEAN, cost DOUBLE';
    await writeUserParquet(
      file,
      columns,
      LONG.map((row) => ({ ...row, cost: 1.234 })),
    );
    expect((await imported(file, {}, 'agent, problem_id, solved, cost')).rows).toEqual(
      EXPECTED.map((row) => `${row} 1.234`),
    );
    expect(await refusal(fileOf(readFileSync(file).subarray(0, 200), 'cut.parquet'))).toMatch(
      /^FILE: it cannot be read as Parquet/,
    );
    await writeUserParquet(file, columns, [...LONG, { model: 'b', resolved: true }]);
    expect(await refusal(file)).toMatch(/^FILE, row 4: "instance_id" is empty/);
  });

  test('a bare matrix needs to be told what its keys are', async () => {
    const file = json({ a: { p1: 1, p2: 0 }, b: { p1: 0 } });
    expect(await refusal(file)).toContain('--rows');
    expect((await imported(file, { rows: 'agents' })).rows).toEqual(EXPECTED);
  });

  test.each([
    [
      '[\n{"model": "a", "task": "p", "solved": 1},\n{"model": "a" "task": "q"}\n]',
      /line 3: it is not valid JSON \(comma expected\)/,
    ],
    ['{"model": "a", "task": "p", "solved": 1}\n{"model": "a", "ta', /line 2: it is not valid JSON/],
    ['{"model": "a", "task": "p", "solved": 1}\nDone.', /line 2: "Done." is outside any JSON record/],
    [
      '[\n{"model": "a", "task": "p", "solved": 1},\n\n{"model": "a", "task": "q", "solved": 0.5}]',
      /line 4: "solved" is "0.5"/,
    ],
    ['{"subject_id": "a",\n"responses": {"p": 1, "p": 0}}', /line 2: the key "p" is given twice/],
    [`${'['.repeat(9000)}${']'.repeat(9000)}`, /nested deeper/],
    ['[]', /holds no records/],
    ['```json\n[{"task": "p"}]\n```', /line 1: "```json.* is outside any JSON record/],
    ['[{"instance_id": "a__b-1", "patch": "x"}]', /import problems/],
  ])('a broken file names its line and cause: %#', async (text, message) => {
    expect(await refusal(fileOf(text, 'r.json'))).toMatch(message);
  });

  test('a small archive of a huge file is refused', async () => {
    expect(await refusal(fileOf(gzipSync(Buffer.alloc(201 * 2 ** 20), { level: 1 }), 'r.csv.gz'))).toContain(
      'limit of 200 MB',
    );
  });

  test('a benchmark that shares a few tasks with another is a set of its own', async () => {
    const table = (...ids: string[]) => ids.map((problem) => ({ agent: ids.join(''), problem, solved: 1 }));
    const files = [
      json(table('p', 'q', 'r'), 'one.json'),
      json(table('p', 'q'), 'part.json'),
      json(table('p', 'x', 'y'), 'two.json'),
    ];
    expect(
      (await importResults({ workspace: newPath(), files })).files.map(({ set_name }) => set_name),
    ).toEqual(['one', 'one', 'two']);
  });

  test('a set never silently lacks the attempts that another set already holds', async () => {
    const table = (...ids: string[]) => json(ids.map((problem) => ({ agent: 'a', problem, solved: 1 })));
    const { workspace } = await imported(table('p', 'q'), { set: 'lite' });
    const options = { workspace, set: 'whole' };
    await expect(imported(table('p', 'x', 'y'), options)).rejects.toThrow('already in the set "lite"');
    expect((await imported(table('p', 'x', 'y'), { ...options, run: 'again' })).added).toBe(3);
  });

  test('counts of tests beside an outcome are not taken for trials', async () => {
    const file = fileOf('model,instance_id,resolved,num_passed,total\nm,t,false,9,10\n');
    expect(await refusal(file)).toContain('--column "solved=resolved"');
    expect((await imported(file, { columns: { solved: 'resolved' } })).rows).toEqual(['m t false']);
  });

  test('a comma in some text does not make thousands of a decimal', async () => {
    const file = json([{ ...LONG[0], seconds: 12.345, lines: '3,7' }]);
    expect((await imported(file, {}, 'seconds')).rows).toEqual(['12.345']);
  });
});

describe('SWE-bench', () => {
  const id = (number: number) => `o__r-${number}`;

  test("the harness's summary keeps apart failures, errors and what was never submitted", async () => {
    const report = {
      resolved_ids: [id(1)],
      unresolved_ids: [id(2)],
      empty_patch_ids: [id(3)],
      error_ids: [id(4)],
      incomplete_ids: [id(5)],
    };
    expect(
      await imported(json(report, 'gpt.run.json'), {}, 'agent, problem_id, status, solved, repo'),
    ).toMatchObject({
      not_attempted: 1,
      notes: expect.arrayContaining([expect.stringContaining('--errors fail')]),
      rows: [
        'gpt.run o__r-1 graded true o/r',
        'gpt.run o__r-2 graded false o/r',
        'gpt.run o__r-3 graded false o/r',
        'gpt.run o__r-4 error null o/r',
      ],
    });
    expect(await refusal(json({ ...report, unresolved_ids: [id(1)] }))).toContain(
      'is resolved, and is also in',
    );
  });

  test("reports by instance are named after the model's folder", async () => {
    const paths = [1, 2].map((number) => `logs/run/my-model/${id(number)}/report.json`);
    const folder = newFolder(
      Object.fromEntries(
        paths.map((path, at) => [path, JSON.stringify({ [id(at + 1)]: { resolved: at === 0 } })]),
      ),
    );
    const { workspace } = await imported(join(folder, paths[0]));
    expect((await imported(join(folder, paths[1]), { workspace })).rows).toEqual([
      'my-model o__r-1 true',
      'my-model o__r-2 false',
    ]);
  });

  test('a list of only the solved tasks is refused without the whole set', async () => {
    expect(await refusal(json({ no_generation: [id(2)], no_logs: [], resolved: [id(1)] }))).toContain(
      'does not list the tasks that failed',
    );
  });
});

test('repeated samples: a flaky one goes by its vote, and a missing one crashed', async () => {
  const summary = {
    instances_without_flaky_tests: { steady: { 0: { resolved: true, patch_hash: 'x' } } },
    instances_with_flaky_tests: {
      wavering: {
        0: { resolved: false, test_runs: [...Array(6).fill(true), ...Array(5).fill(false)] },
        1: { resolved: false, test_runs: [true, ...Array(10).fill(false)] },
      },
    },
  };
  const file = join(newFolder({ 'summary.json': JSON.stringify(summary) }, 'deep'), 'summary.json');
  expect(
    (await imported(file, {}, 'agent, problem_id, sample, solved, is_flaky, grade_passes, stop_reason')).rows,
  ).toEqual([
    'deep steady 0 true false null null',
    'deep steady 1 false false null crashed',
    'deep wavering 0 true true 6 null',
    'deep wavering 1 false true 1 null',
  ]);
});

describe('Inspect', () => {
  const header = {
    version: 2,
    status: 'error',
    eval: { task: 't', model: 'm', dataset: { sample_ids: [1, 2, 3] }, config: { epochs: 2 } },
  };
  const usage = {
    m: { input_tokens: 5, input_tokens_cache_read: 10, output_tokens: 2 },
    grader: { input_tokens: 900 },
  };
  const samples = [
    { id: 1, epoch: 1, scores: { s: { value: 'C' } }, model_usage: usage },
    { id: 1, epoch: 2, scores: { s: { value: 'P' } } },
    { id: 2, epoch: 1, scores: {}, error: { message: 'Rate limit' } },
  ];
  const read = (file: string, options = {}) =>
    imported(file, options, 'problem_id, sample, solved, score, input_tokens');
  const expected = {
    not_attempted: 3,
    rows: ['t/1 0 true 1 15', 't/1 1 false 0.5 null', 't/2 0 null null null'],
  };
  const bytes = (value: unknown) => Buffer.from(JSON.stringify(value));
  const archive = () =>
    Buffer.from(
      zipSync({
        '_journal/start.json': bytes(header),
        ...Object.fromEntries(samples.map((one, at) => [`samples/${at}.json`, bytes(one)])),
      }),
    );

  test('a log and the archive of a run that was killed read alike', async () => {
    expect(await read(json({ ...header, samples }))).toMatchObject(expected);
    expect(await read(fileOf(archive(), 'r.eval'))).toMatchObject(expected);
  });

  test('an archive that is cut short, or that claims to be huge, is refused', async () => {
    expect(await refusal(fileOf(archive().subarray(0, 300), 'r.eval'))).toContain('damaged or cut short');
    const huge = archive();
    huge.writeUInt32LE(2 ** 31, huge.lastIndexOf('PK\x01\x02') + 24);
    expect(await refusal(fileOf(huge, 'r.eval'))).toContain('unpacks to more than the limit');
  });

  test('of several scores, the user chooses one', async () => {
    const file = json({
      ...header,
      samples: [{ id: 1, scores: { s: { value: { exact: 0, judge: true } } } }],
    });
    expect(await refusal(file)).toContain('the scores s.exact, s.judge');
    expect((await read(file, { columns: { solved: 's.judge' } })).rows).toEqual(['t/1 0 true 1 null']);
  });

  const python = process.env.BREAKPOINT_TOOLS_PYTHON;
  test.skipIf(!python && !process.env.CI)(
    'Zstandard members are read (needs BREAKPOINT_TOOLS_PYTHON)',
    async () => {
      const file = newPath('r.eval');
      const script = `import sys, zipfile_zstd, zipfile
with zipfile.ZipFile(sys.argv[1], "w", zipfile.ZIP_ZSTANDARD) as z: z.writestr("header.json", sys.argv[2]); z.writestr("summaries.json", sys.argv[3])`;
      execFileSync(python, ['-c', script, file, JSON.stringify(header), JSON.stringify(samples)]);
      expect(await read(file)).toMatchObject(expected);
    },
  );
});

test('a tokenjam mock never passes for a model, and a placeholder price is no cost', async () => {
  const task = {
    task_id: 't',
    samples: 2,
    original_passes: 2,
    candidate_passes: 0,
    original_cost_usd: 1,
    original_output_tokens: 5,
  };
  const report = { original_model: 'a', candidate_model: 'b', tasks: [task] };
  const rows = async (more: object) =>
    (await imported(json({ ...report, ...more }), {}, 'agent, solved, cost, output_tokens')).rows;
  expect((await rows({})).slice(0, 2)).toEqual(['a true 0.5 2', 'a true 0.5 3']);
  expect((await rows({ priced_with_defaults: true }))[0]).toBe('a true null 2');
  expect((await rows({ mock: true }))[0]).toBe('mock a true null 2');
});

describe("Breakpoint's results", () => {
  const config = {
    model_name: 'o4-mini',
    mode: 'corrupt',
    max_iterations: 8,
    test_budget: 3,
    thinking_budget: '7500',
  };
  const line = (problem: string, score: number | null, file_path?: string) => ({
    problem,
    score,
    config,
    metadata: {
      repo_path: '/home/u/shop/',
      file_path,
      right_function: [],
      tool_usage: [{ tool: 'read_file' }, { tool: 'submit_attempt' }],
    },
  });
  const totals = { total_problems: 2, config };

  test('only a whole score is a solve, and a run that was appended is another sample', async () => {
    const file = lines([
      totals,
      line('f', 1, 'a.py'),
      line('f', 0.9, 'b.py'),
      totals,
      line('f', null, 'a.py'),
    ]);
    expect(await imported(file, {}, 'problem_id, sample, mode, solved, submissions')).toMatchObject({
      rows: [
        'bug:shop:a.py:f 0 targeted true 1',
        'bug:shop:a.py:f 1 targeted null 1',
        'bug:shop:b.py:f 0 targeted false 1',
      ],
      notes: expect.arrayContaining([expect.stringContaining('may be incomplete')]),
    });
  });

  test('a file that has grown by a run at another budget adds only that run', async () => {
    const first = [totals, line('f', 1, 'a.py')];
    const more = first.map((one) => ({ ...one, config: { ...config, test_budget: 4 } }));
    const { workspace } = await imported(lines(first));
    expect(await imported(lines([...first, ...more]), { workspace }, 'test_budget')).toMatchObject({
      added: 1,
      rows: ['3', '4'],
    });
  });

  test('two functions of one name are not merged', async () => {
    expect(await refusal(lines([totals, line('f', 1), line('f', 0)]))).toMatch(/line 3: f is also on line 2/);
  });
});

const data = process.env.BREAKPOINT_REFERENCE_DATA;

describe.skipIf(!data)('real files (need BREAKPOINT_REFERENCE_DATA)', () => {
  test.each([
    ['inspect/popularity.eval', { attempts: 10, solved: 8 }],
    ['inspect/epochs.eval', { attempts: 4, problems: 2, solved: 3 }],
    ['inspect/cancelled.json', { attempts: 3, solved: 2 }],
    ['swebench/partial-run.json', { attempts: 18, solved: 4, not_attempted: 282 }],
    ['swebench/older-layout.json', { attempts: 291, solved: 80, errors: 0 }],
    ['py-irt.jsonl', { attempts: 6000, agents: 12 }],
  ])('%s has the counts that it states', async (name, counts) => {
    expect(await imported(join(data, 'formats', name))).toMatchObject(counts);
  });

  test.each(['gsm8k', 'humaneval', 'five-tasks'])(
    "compare agrees with tokenjam's own statistics on %s",
    async (name) => {
      const file = join(data, 'formats', 'tokenjam', `${name}.json`);
      const theirs = JSON.parse(readFileSync(file, 'utf8'));
      const { workspace } = await imported(file);
      const ours = await compare({ workspace, a: theirs.original_model, b: theirs.candidate_model });
      expect(ours.p).toBeCloseTo(theirs.stats.mcnemar_p_value, 4);
      expect(100 * ours.b.low).toBeCloseTo(theirs.stats.candidate_ci_pp[0], 1);
      expect(ours.output_token_inflation).toBeCloseTo(theirs.output_token_inflation, 2);
    },
  );
});
