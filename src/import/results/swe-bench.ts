// Reads SWE-bench's reports: the harness's summary, the older lists of ids, the leaderboard's lists, and reports that
// have one entry per instance.
import { z } from 'zod';
import { isObject } from '../../core/collections.js';
import { counted } from '../../core/wording.js';
import { faultIn } from '../files/fault.js';
import { checked, onlyEntry, optional } from '../files/fields.js';
import type { ReadAttempt, ResultFormat } from './format.js';
import { agentFromPath } from './names.js';

type ReportedVerdict = Pick<ReadAttempt, 'solved'> & {
  stop_reason?: string;
  error?: string;
  cost?: number | null;
};

const failed = (stop_reason?: string): ReportedVerdict => ({
  solved: false,
  ...(stop_reason && { stop_reason }),
});
const fault = (error: string): ReportedVerdict => ({ solved: null, error });

/** An instance gets the verdict of the first list that contains it. Null means that it was not attempted. */
const LISTS: Record<string, ReportedVerdict | null> = {
  resolved_ids: { solved: true },
  resolved: { solved: true },
  infra_failure_ids: fault('The environment failed'),
  error_ids: fault('The harness gave no report'),
  empty_patch_ids: failed('empty_patch'),
  unresolved_ids: failed(),
  unresolved: failed(),
  no_generation: failed('empty_patch'),
  install_fail: fault('The environment did not install'),
  reset_failed: fault('The repository could not be reset'),
  no_logs: fault('The harness wrote no log'),
  no_apply: failed('patch_did_not_apply'),
  test_timeout: failed('tests_timed_out'),
  test_errored: failed('tests_errored'),
  applied: failed(),
  with_logs: failed(),
  generated: fault('The harness wrote no log'),
  incomplete_ids: null,
};

const lists = z.object(
  Object.fromEntries(Object.keys(LISTS).map((name) => [name, optional(z.array(z.string().min(1)))])),
);

const byInstance = z.record(
  z.string(),
  z.object({
    resolved: optional(z.boolean()),
    patch_exists: optional(z.boolean()),
    infra_failure: optional(z.boolean()),
    cost: optional(z.number().nonnegative()),
  }),
);

const isIds = (value: unknown): boolean =>
  Array.isArray(value) && value.every((id) => typeof id === 'string');

const hasLists = (report: Record<string, unknown>): boolean =>
  isIds(report.resolved_ids) ||
  // A table that was saved column by column also has a "resolved" list, but it has a column of ids as well.
  (isIds(report.resolved) && Object.keys(report).every((key) => !/^(instance|task|problem|id)/i.test(key)));

const isByInstance = (report: Record<string, unknown>): boolean =>
  Object.keys(report).some((id) => id.includes('__')) &&
  Object.values(report).every((one) => isObject(one) && Object.hasOwn(one, 'resolved'));

function fromLists(file: string, report: z.infer<typeof lists>): Map<string, ReportedVerdict | null> {
  const verdicts = new Map<string, ReportedVerdict | null>();
  for (const [name, verdict] of Object.entries(LISTS)) {
    for (const id of report[name] ?? []) {
      if (verdicts.get(id)?.solved && /^(unresolved|empty_patch|no_generation|incomplete)/.test(name))
        throw faultIn(file, `${id} is resolved, and is also in "${name}". Take it out of one list.`);
      if (!verdicts.has(id)) verdicts.set(id, verdict);
    }
  }
  return verdicts;
}

function fromInstances(report: z.infer<typeof byInstance>): Map<string, ReportedVerdict | null> {
  const verdictOf = ({ resolved, infra_failure, patch_exists }: (typeof report)[string]): ReportedVerdict => {
    if (resolved) return { solved: true };
    if (infra_failure || resolved === null)
      return fault(infra_failure ? 'The environment failed' : 'It has no verdict');
    return failed(patch_exists === false ? 'empty_patch' : undefined);
  };
  return new Map(Object.entries(report).map(([id, one]) => [id, { ...verdictOf(one), cost: one.cost }]));
}

export const sweBench: ResultFormat = {
  detect: ({ entries: [first] }) =>
    isObject(first?.value) && (hasLists(first.value) || isByInstance(first.value)),
  async read(file, options, known) {
    const { path } = file;
    const entry = onlyEntry(path, file.entries);
    const report = hasLists(entry.value as Record<string, unknown>) ? checked(path, entry, lists) : undefined;
    const verdicts = report ? fromLists(path, report) : fromInstances(checked(path, entry, byInstance));
    const notes: string[] = [];
    if (
      report &&
      !['unresolved_ids', 'unresolved', 'generated', 'with_logs', 'applied'].some((name) => report[name])
    ) {
      // The leaderboard's results.json leaves out the failures. Alone, it would give a solve rate near 100%.
      const all = await known.idsOfSet();
      const unknownId = [...verdicts.keys()].find((id) => !all.has(id));
      if (all.size === 0 || unknownId) {
        throw faultIn(
          path,
          `it does not list the tasks that failed${all.size ? `, and the set lacks its task ${unknownId}` : ''}. Import the benchmark's instances with "breakpoint import problems FILE", and name that set with --set.`,
        );
      }
      notes.push(
        `The report lists no failures, so the other ${counted(all.size - verdicts.size, 'task')} of the set count as unsolved.`,
      );
      for (const id of all) if (!verdicts.has(id)) verdicts.set(id, failed());
    }
    const agent = options.agent ?? agentFromPath(file, [...verdicts.keys()]);
    const attempts = [...verdicts].flatMap(([problem_id, verdict]) =>
      verdict ? [{ ...verdict, agent, problem_id, line: entry.line }] : [],
    );
    if (attempts.some(({ solved }) => solved === null))
      notes.push(
        'SWE-bench counts its errors as unresolved. To count them the same way, pass --errors fail to "breakpoint stats".',
      );
    const notAttempted = verdicts.size - attempts.length;
    return { format: 'SWE-bench report', isReport: true, attempts, notAttempted, notes };
  },
};
