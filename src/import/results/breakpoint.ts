// Breakpoint's results: for each run, a line of totals and then a line for each problem.
import { z } from 'zod';
import { groupBy } from '../../core/collections.js';
import { counted } from '../../core/wording.js';
import { faultIn } from '../files/fault.js';
import { checked, hasKeys, optional, wholeNumber } from '../files/fields.js';
import type { ReadAttempt, ResultFormat } from './format.js';
import type { KnownFunction } from './known-problems.js';

/** Breakpoint's command line writes some numbers as strings. */
const budget = optional(
  z.union([
    wholeNumber,
    z
      .string()
      .regex(/^\d{1,9}$/)
      .transform(Number),
  ]),
);

const result = z.object({
  problem: z.string().min(1),
  score: z.number().min(0).max(1).nullable(),
  metadata: optional(
    z.object({
      repo_path: optional(z.string()),
      file_path: optional(z.string()),
      tool_usage: optional(z.array(z.object({ tool: z.string() }))),
      // Python's `calls and calls[-1] == wanted` gives an empty list where there was no call.
      right_function: optional(z.union([z.boolean(), z.tuple([]).transform(() => false)])),
      corruption_functions: optional(z.array(z.string())),
      // Our own export adds these.
      problem_id: optional(z.string()),
      sample: optional(wholeNumber),
      error: optional(z.string()),
    }),
  ),
  config: z.object({
    model_name: z.string().min(1),
    mode: z.enum(['remove', 'corrupt', 'targeted', 'discovery']),
    max_iterations: budget,
    test_budget: budget,
    thinking_budget: budget,
    run: optional(z.string()),
  }),
});

type BreakpointResult = z.infer<typeof result>;

const partsOf = (path: string | null | undefined): string[] => (path ?? '').split(/[\\/]+/).filter(Boolean);

/** The problems of the workspace that a line could mean. */
function candidatesFor(
  { problem, metadata, config }: BreakpointResult,
  byName: Map<string, KnownFunction[]>,
): KnownFunction[] {
  const [file, repo] = [`/${partsOf(metadata?.file_path).join('/')}`, partsOf(metadata?.repo_path).at(-1)];
  const names = (metadata?.corruption_functions ?? [problem]).toSorted().join();
  const fitting = (byName.get(problem) ?? []).filter(
    (known) =>
      known.names === names &&
      (known.is_removal || config.mode !== 'remove') &&
      (file === '/' || file.endsWith(`/${known.path}`)),
  );
  const inRepo = fitting.filter((known) => repo === undefined || known.repo_names.includes(repo));
  // A repository's folder may have been renamed, so we also match by path alone, unless the path is only a file name.
  const placed = inRepo.length ? inRepo : fitting.filter(({ path }) => file !== '/' && path.includes('/'));
  const bugs = placed.filter(({ is_removal }) => !is_removal);
  return config.mode === 'remove' ? placed : bugs;
}

function ownId({ problem, metadata, config }: BreakpointResult): string {
  const repo = partsOf(metadata?.repo_path).at(-1);
  const parts = partsOf(metadata?.file_path);
  const inRepo = parts.slice(
    /^([\\/]|\w:)/.test(metadata?.file_path ?? '') ? parts.indexOf(repo ?? '') + 1 : 0,
  );
  const names = (metadata?.corruption_functions ?? [problem]).join('+');
  return [config.mode === 'remove' ? 'removal' : 'bug', repo, inRepo.join('/'), names]
    .filter(Boolean)
    .join(':');
}

export const breakpointResults: ResultFormat = {
  detect: ({ entries: [first] }) =>
    hasKeys(first, 'total_problems', 'config') || hasKeys(first, 'problem', 'score', 'config'),
  async read({ path, entries }, _options, known) {
    const functions = await known.functions();
    const byName = groupBy(functions, ({ name }) => name);
    const byId = new Map(
      functions.flatMap(({ problem_id, exported_id }) => [
        [exported_id, problem_id],
        [problem_id, problem_id],
      ]),
    );
    const attempts: ReadAttempt[] = [];
    const unmatched = new Set<string>();
    let [seen, promised] = [new Map<string, number>(), 0];
    for (const entry of entries) {
      if (hasKeys(entry, 'total_problems')) {
        promised += checked(path, entry, z.object({ total_problems: wholeNumber })).total_problems;
        seen = new Map();
        continue;
      }
      const row = checked(path, entry, result);
      const { problem, score, metadata, config } = row;
      const place = `${path}, line ${entry.line}`;
      const given = metadata?.problem_id;
      const fitting = given ? [] : candidatesFor(row, byName);
      const ids = [...new Set(fitting.map(({ problem_id }) => problem_id))];
      if (ids.length > 1) {
        const some = fitting
          .slice(0, 4)
          .map((one) => `${one.repo_names[0]} ${one.path} in "${one.set_name}"`);
        throw faultIn(
          place,
          `the name ${problem} fits ${ids.length} problems (${some.join('; ')}). Pass --set NAME to search only one set, or add metadata.file_path to this line.`,
        );
      }
      const matched = given ? byId.get(given) : ids[0];
      const problem_id = matched ?? given ?? ownId(row);
      if (!matched) unmatched.add(problem_id);
      const key = JSON.stringify([problem_id, config, metadata?.sample]);
      if (seen.has(key))
        throw faultIn(
          place,
          `${problem} is also on line ${seen.get(key)} of this run, and the two functions cannot be distinguished. Add metadata.file_path to both lines.`,
        );
      seen.set(key, entry.line);
      const tools = metadata?.tool_usage?.map(({ tool }) => tool);
      attempts.push({
        agent: config.model_name,
        ...(config.run !== null && { run: config.run }),
        problem_id,
        ...(typeof metadata?.sample === 'number' && { sample: metadata.sample }),
        line: entry.line,
        mode: config.mode === 'corrupt' ? 'targeted' : config.mode,
        solved: score === null ? null : score === 1,
        score,
        error: score === null ? (metadata?.error ?? 'It has no score') : null,
        max_iterations: config.max_iterations,
        test_budget: config.test_budget,
        thinking_budget: config.thinking_budget,
        // In the modes that name the function, Breakpoint always writes false, so the value means nothing.
        right_function: config.mode === 'discovery' ? metadata?.right_function : null,
        tool_calls: tools?.length,
        submissions: tools?.filter((tool) => /^(submit|replace_function)/.test(tool)).length,
        repo: matched ? null : partsOf(metadata?.repo_path).at(-1),
        qualname: problem,
        n_corruptions: metadata?.corruption_functions?.length ?? 1,
      });
    }
    const notes = [
      promised > attempts.length &&
        `The totals in the file report ${counted(promised, 'problem')}, but the file holds ${attempts.length}. The file may be incomplete.`,
      unmatched.size > 0 &&
        `The workspace does not have ${counted(unmatched.size, 'problem')} of this file, so their results have no features. Import the problems before their results.`,
    ].filter((note) => note !== false);
    return { format: "file of Breakpoint's results", attempts, notAttempted: 0, notes };
  },
};
