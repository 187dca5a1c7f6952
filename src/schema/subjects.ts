// Everything that a workspace stores. Records are immutable JSON files, and every later release must keep reading them.
import type { z } from 'zod';
import { ANALYSIS } from './analysis.js';
import { ATTEMPT } from './attempt.js';
import { BASELINE } from './baseline.js';
import { BREAKPOINT_IMPORT } from './breakpoint-import.js';
import { BUG_ATTEMPT } from './bug-attempt.js';
import { CALIBRATION } from './calibration.js';
import { DATASET } from './dataset.js';
import { ESTIMATE } from './estimate.js';
import { GRADE } from './grade.js';
import { HELD_OUT } from './held-out.js';
import { HISTORY } from './history.js';
import { ITEM_QUALITY } from './item-quality.js';
import { MUTANT } from './mutant.js';
import { OWN_COLUMN } from './own-column.js';
import { PROBLEM } from './problem.js';
import { REPO } from './repo.js';
import { REPO_CHECK } from './repo-check.js';
import { RESULT_IMPORT } from './result-import.js';
import { RESULTS } from './results.js';
import { RUN } from './run.js';
import { SCREENING } from './screening.js';
import { SET } from './set.js';
import { SET_ATTEMPTS } from './set-attempts.js';
import type { Subject } from './table.js';
import { TASK } from './task.js';
import { TRACE } from './trace.js';

/** List a subject after the subjects whose views it reads, and after the subjects that its records depend on. */
const LIST = [
  REPO,
  HISTORY,
  ANALYSIS,
  BASELINE,
  REPO_CHECK,
  TRACE,
  SCREENING,
  PROBLEM,
  MUTANT,
  BUG_ATTEMPT,
  GRADE,
  SET,
  DATASET,
  TASK,
  BREAKPOINT_IMPORT,
  RESULT_IMPORT,
  RUN,
  ESTIMATE,
  ATTEMPT,
  HELD_OUT,
  RESULTS,
  SET_ATTEMPTS,
  ITEM_QUALITY,
  CALIBRATION,
  OWN_COLUMN,
] as const;

type RecordsOf<List> = List extends readonly [{ records: infer R }, ...infer Rest]
  ? R & RecordsOf<Rest>
  : unknown;

const SUBJECTS: readonly Subject[] = LIST;
const merged = <T>(part: (subject: Subject) => object | undefined): T =>
  Object.assign({}, ...SUBJECTS.map(part));

export const RECORD_SCHEMAS = merged<RecordsOf<typeof LIST>>(({ records }) => records);
export const TABLES = merged<Subject['tables']>(({ tables }) => tables);
export const INTERNAL_VIEWS = merged<Record<string, string>>(({ internalViews }) => internalViews);
export const VIEWS = SUBJECTS.flatMap(({ views = [] }) => views);

export type RecordKind = keyof typeof RECORD_SCHEMAS;
export const RECORD_KINDS = Object.keys(RECORD_SCHEMAS) as RecordKind[];

export type RecordBody<K extends RecordKind> = z.infer<(typeof RECORD_SCHEMAS)[K]>;
export type Stored<K extends RecordKind> = RecordBody<K> & { id: string };

export type Repo = Stored<'repo'>;
export type Baseline = Stored<'baseline'>;
export type Problem = Stored<'candidate'>;
export type Run = RecordBody<'run'>;
export type Grade = Stored<'grade'>;
