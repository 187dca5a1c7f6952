// A set: the functions or problems that a query selected, frozen with their scores.
import { z } from 'zod';
import { mapValues, omit } from '../core/collections.js';
import { SCORE_COLUMNS } from '../difficulty/prior.js';
import { FUNCTION_COLUMNS } from './analysis.js';
import { bulkRows, count, idOf, idSchema, jsonBlob, nullableText, setName } from './fields.js';
import { dateColumns } from './history.js';
import { ownColumnSchema } from './own-column.js';
import { owned } from './references.js';
import { bulkTables, type Subject, storedTable } from './table.js';
import { repoColumn, shown, type View } from './view.js';

export const memberSchema = z.object({
  function_id: idSchema,
  problem_id: idOf('candidate').nullable(),
  repo_id: idOf('repo'),
  analysis_id: idOf('analysis'),
  stratum: nullableText.describe('The cell that the row belongs to, if the set was stratified'),
  split: z
    .enum(['train', 'test'])
    .nullish()
    .describe(
      'train or test, for a set that "select --split" made. A problem keeps its split in a set that is selected from that set. Otherwise NULL',
    ),
  weight: z
    .number()
    .nullish()
    .describe(
      "The sampling weight: how many rows of the set's query this row stands for. In problems and results, it allows for rejections and refills. NULL if the set came from another tool, or was loaded, selected for a target solve rate, or selected by release 0.1.0",
    ),
  ...mapValues(SCORE_COLUMNS, () => z.number().nullable()),
});

export type Member = z.infer<typeof memberSchema>;

/** In a set of problems, a member also keeps some facts from the set that it was selected from. */
const setMember = memberSchema.extend({
  /** It is apart from `stratum`, because this set was not drawn on it. */
  earlier_stratum: z.string().nullish(),
  /** The flags of `corrupt`, as JSON. */
  made_with: z.string().nullish(),
  // A bundle stores the next three, because it does not hold the set that made the problem.
  region_lines: count.nullish(),
  region_scope: z.string().nullish(),
  /** The member's scores are right even if the problem has several functions. */
  has_own_scores: z.boolean().optional(),
});

export type SetMember = z.infer<typeof setMember>;

const reserve = z.array(memberSchema);

const cell = z.object({
  stratum: nullableText.describe("The cell's name. NULL if the set was not stratified"),
  bins: z.array(z.string()),
  available: count.describe('How many rows of the query are in the cell'),
  selected: count.describe('How many of those rows were selected'),
  is_thin: z.boolean().describe('The cell is empty, or has fewer rows than were asked for'),
});

export type Cell = z.infer<typeof cell>;

/** The values that a set was drawn on, or that came with it in a bundle. `subject_id` is a function's or a problem's id. */
export const FROZEN_VALUES = {
  set_name: ['VARCHAR'],
  subject_id: ['VARCHAR'],
  name: ['VARCHAR'],
  value: ['VARCHAR'],
} as const;

const set = z.object({
  name: owned(setName),
  holds: z
    .enum(['functions', 'problems', 'tasks'])
    .describe(
      'What the set holds: functions or problems, depending on what its query returned, or tasks if it was imported from SWE-bench or SWE-smith',
    ),
  sql: z.string().describe('The query that made the set'),
  seed: z.int().meta({ sqlType: 'BIGINT' }).describe('The random seed of the sample'),
  selection: z.record(z.string(), z.json()),
  created_at: z.string().describe('When the set was made, in UTC'),
  members: z.array(setMember),
  /** Every cell in order, including empty cells. Absent if `select` did not store them. */
  cells: z.array(cell).optional(),
  /** The user's own columns that the set was drawn on. `tables` has their values for the members and the reserve. */
  frozen_columns: z.array(ownColumnSchema).optional(),
  tables: bulkRows.optional(),
  /**
   * What `corrupt` needs to replace a rejected function from the same cell. Absent if the set was not sampled from
   * functions.
   */
  refill: z
    .object({
      /** Every cell in order, including empty cells, with its bin in each column. */
      cells: z.array(z.object({ stratum: z.string().nullable(), bins: z.array(z.string()) })),
      /** The rows that were not taken, in seeded order. */
      reserve: jsonBlob(reserve),
      max_per_repo: count.nullable(),
    })
    .optional(),
  /** The sets with which this set must share no function, or no repository. */
  apart_from: z.array(z.object({ set: z.string(), by: z.enum(['function', 'repo']) })).optional(),
  /** Files, folders and test ids that no problem of the set shows to an agent. */
  hidden_tests: z.array(z.string()).optional(),
  bundle: z
    .string()
    .optional()
    .describe('The content hash of the bundle that the set was imported from. Otherwise NULL'),
});

export type SetRecord = z.infer<typeof set>;

/** The set's reserve: the rows of its query that were not selected. */
export const reserveIn = ({ refill }: SetRecord, readBlob: (hash: string) => Buffer): Member[] =>
  refill ? reserve.parse(JSON.parse(readBlob(refill.reserve).toString())) : [];

/** Which side of `select --split` the set is. */
export const splitOf = ({ name, selection }: SetRecord): Member['split'] =>
  typeof selection.split === 'number' ? (/-(train|test)$/.exec(name)?.[1] as Member['split']) : undefined;

const tables = {
  sets: storedTable(set, (record) => [record], {
    ...set.shape,
    selection: [
      'VARCHAR',
      "The query's parameters and the sampling flags, as JSON",
      ({ selection }) => JSON.stringify(selection),
    ],
  }),
  members: storedTable(
    set,
    (record) =>
      record.members.map((member) => ({
        ...member,
        set_name: record.name,
        split: member.split ?? splitOf(record),
      })),
    { set_name: setName, ...setMember.shape },
  ),
  cells: storedTable(
    set,
    ({ cells = [], name, selection }) =>
      cells.map((one, at) => ({ ...one, set_name: name, position: at + 1, columns: selection.stratify })),
    {
      set_name: setName,
      position: ['INTEGER', "The cell's place in the grid, from 1. The last column changes fastest"],
      columns: ['VARCHAR[]', 'The columns that the set was stratified on'],
      ...cell.shape,
      bins: ['VARCHAR[]', "The cell's bin in each of those columns"],
    },
  ),
  frozen_columns: storedTable(
    set,
    ({ frozen_columns = [], name }) => frozen_columns.map((column) => ({ ...column, set_name: name })),
    { set_name: setName, ...ownColumnSchema.shape },
  ),
  ...bulkTables('set_id', { frozen_values: FROZEN_VALUES }),
};

const { set_name, split, weight } = shown('m', tables.members.columns);
export const MEMBER_SET = set_name;

/** Columns of the member `m` and its function `f`. The features come from the snapshot that the set was made from. */
export const MEMBER_COLUMNS = {
  stratum: [
    'coalesce(m.stratum, m.earlier_stratum)',
    'The cell that the row belongs to, if the set was stratified. In another set of problems, it is the cell that the problem had in the set that it was selected from',
  ] as const,
  split,
  weight,
  ...shown('f', FUNCTION_COLUMNS),
  ...shown(
    'm',
    SCORE_COLUMNS,
    '. It is frozen with the set, so it does not change when you add repositories',
  ),
  ...dateColumns(
    'coalesce(m.problem_id, f.function_id)',
    '. A problem with several functions has the earliest of their dates, or NULL if one has none',
  ),
};

const { name, holds, ...provenance } = shown('s', omit(tables.sets.columns, 'members'));

const sets: View = {
  name: 'sets',
  comment: 'One row per set',
  columns: {
    set_name: name,
    holds,
    members: [
      '(SELECT count(*) FROM stored.members m WHERE m.set_name = s.name)',
      'The number of functions or problems that were selected',
    ],
    problems: [
      `(SELECT count(*) FROM stored.set_problems p WHERE p.set_name = s.name)
        + (SELECT count(*) FROM stored.current_tasks t WHERE t.set_name = s.name)`,
      'The number of confirmed problems or imported tasks in the set',
    ],
    ...provenance,
  },
  from: 'stored.sets s',
};

const setMembers: View = {
  name: 'set_members',
  comment: 'One row per function or problem that was selected into a set',
  columns: {
    set_name,
    repo: repoColumn(),
    problem_id: ['m.problem_id', 'The problem, in a set of problems'],
    ...MEMBER_COLUMNS,
  },
  from: `stored.members m JOIN stored.repos r ON r.id = m.repo_id
    JOIN stored.functions f ON f.analysis_id = m.analysis_id AND f.function_id = m.function_id`,
};

const setCells: View = {
  name: 'set_cells',
  comment:
    'One row per cell of a set that "select" made, including empty cells. Sets from release 0.1.0 have no rows here',
  columns: shown('c', tables.cells.columns),
  from: 'stored.cells c',
};

export const SET = { records: { set }, tables, views: [sets, setMembers, setCells] } satisfies Subject;
