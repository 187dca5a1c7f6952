// A file of Breakpoint's problems.
import { posix } from 'node:path';
import { z } from 'zod';
import { pick } from '../../core/collections.js';
import { SCORE_NAMES } from '../../difficulty/prior.js';
import { BREAKPOINT_CENTRALITIES, BREAKPOINT_SIZES } from '../../schema/breakpoint-import.js';
import { isColumnName, type OwnColumn, type OwnType, ownColumnSchema } from '../../schema/own-column.js';
import { type Member, memberSchema } from '../../schema/set.js';
import { faultIn } from '../files/fault.js';
import { checked, optional, wholeNumber } from '../files/fields.js';
import type { InputFile } from '../files/input-file.js';
import { projectOf } from './repo-map.js';

const text = optional(z.string().trim()).transform((value) => value || null);
const figures = <Name extends string>(names: readonly Name[]) =>
  Object.fromEntries(names.map((name) => [name, optional(z.number())])) as Record<
    Name,
    z.ZodType<number | null>
  >;

const repo = z.object({
  name: text,
  path: text,
  code_path: text,
  url: text,
  commit: text,
  test_command: text,
  /** Our export adds the settings that Breakpoint has no field for. */
  workbench: optional(
    z.object({
      code_paths: z.array(z.string()),
      python: text,
      install: text,
      baseline_runs: wholeNumber,
      test_timeout: wholeNumber,
      memory_mb: wholeNumber,
      include: z.array(z.string()).optional(),
    }),
  ),
});

const problem = z.object({
  repo,
  fpath: z.string().trim().min(1),
  function_name: z.string().trim().min(1),
  test_info: optional(z.object({ failed: optional(z.number()) })),
  complexity_info: optional(
    z.object({
      ...figures(BREAKPOINT_SIZES),
      centrality: optional(z.object(figures(BREAKPOINT_CENTRALITIES))),
    }),
  ),
  corruption: optional(z.object({ code: optional(z.string()) })),
  workbench: optional(
    z.object({
      problem_id: z.string(),
      qualname: z.string().optional(),
      ordinal: wholeNumber,
      features: z
        .object(pick(memberSchema.shape, 'stratum', 'split', 'weight'))
        .partial()
        .catchall(z.union([z.string(), z.number(), z.boolean(), z.null()]))
        .optional(),
      scores: z.object(figures(SCORE_NAMES)).optional(),
      own_columns: z
        .array(ownColumnSchema.refine(({ name }) => isColumnName(name), 'it is not a name for a column'))
        .optional(),
    }),
  ),
});

const OWN_VALUES: Record<OwnType, z.ZodType> = {
  BIGINT: z.union([z.int(), z.string().regex(/^-?\d{1,18}$/)]),
  DOUBLE: z.union([z.number(), z.enum(['Infinity', '-Infinity', 'NaN'])]),
  BOOLEAN: z.boolean(),
  DATE: z.iso.date(),
  VARCHAR: z.string(),
};

export type TheirRepo = z.infer<typeof repo> & { name: string };

export interface TheirProblem {
  line: number;
  repo: TheirRepo;
  fpath: string;
  name: string;
  /** The file's `function_name`. For a nested function in our own export, it is shorter than `name`. */
  givenName: string;
  /** Null for a removal. */
  code: string | null;
  ordinal: number | null;
  exportedId: string | null;
  theirs: Record<string, number | null>;
  /** From our own export: the stratum, split, weight and scores that the problem had in its set. */
  frozen: Partial<Member>;
  own: (OwnColumn & { value: string })[];
}

export function readBreakpointProblems({ path, entries }: InputFile): TheirProblem[] {
  const types = new Map<string, OwnType>();
  return entries.map((entry) => {
    const row = checked(path, entry, problem);
    const name = row.repo.name ?? projectOf(row.repo.url ?? row.repo.path ?? '');
    if (!name)
      throw faultIn(
        `${path}, line ${entry.line}`,
        'the field "repo" has no name, url or path. Add one of them.',
      );
    const { centrality = null, ...sizes } = row.complexity_info ?? {};
    const { features = {}, scores, own_columns = [] } = row.workbench ?? {};
    return {
      line: entry.line,
      repo: { ...row.repo, name },
      fpath: posix.normalize(row.fpath.replaceAll('\\', '/')),
      name: row.workbench?.qualname ?? row.function_name,
      givenName: row.function_name,
      code: row.corruption?.code?.trim() ? row.corruption.code : null,
      ordinal: row.workbench?.ordinal ?? null,
      exportedId: row.workbench?.problem_id ?? null,
      theirs: { ...sizes, ...centrality, failing_tests: row.test_info?.failed ?? null },
      frozen: { ...pick(features, 'split', 'weight'), stratum: features.stratum ?? null, ...scores },
      own: own_columns.flatMap(({ name, type }) => {
        const value = features[name] ?? null;
        if (value === null) return [];
        if (OWN_VALUES[type].safeParse(value).success && (types.get(name) ?? type) === type) {
          types.set(name, type);
          return { name, type, value: String(value) };
        }
        throw faultIn(
          `${path}, line ${entry.line}`,
          `workbench.features.${name} must be a ${types.get(name) ?? type}. Correct it, or remove it.`,
        );
      }),
    };
  });
}
