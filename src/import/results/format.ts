// What a format of results must do. To add one, write its file and list it in formats.ts.
import type { ExtraColumn } from '../../schema/result-import.js';
import type { InputFile } from '../files/input-file.js';
import type { DecimalMark } from '../tables/numbers.js';
import type { KnownProblems } from './known-problems.js';

export interface ReadOptions {
  /** The agent, for a file that names none. Default: the file's name. */
  agent?: string | undefined;
  /** A table's header for each role that its names do not make plain, such as `{ solved: 'ok?' }`. */
  columns?: Record<string, string> | undefined;
  /** What the rows of a wide table are, where its first header does not say. */
  rows?: 'problems' | 'agents' | undefined;
  /** The decimal mark, where the numbers do not show it. */
  decimal?: DecimalMark | undefined;
}

/** Any column of `IMPORTED_DETAILS` may stand beside these. */
export interface ReadAttempt {
  agent: string;
  problem_id: string;
  /** Null for an error. A task that was not attempted has no row at all. */
  solved: boolean | null;
  run?: string;
  /** Default: the order in the file. */
  sample?: number;
  /** The values of `extraColumns`, as a JSON object. */
  extra?: string;
  /** Where it stands in the file, for messages. */
  line: number;
  [detail: string]: string | number | boolean | null | undefined;
}

export interface ReadResults {
  /** The layout that was found, such as "long table". */
  format: string;
  attempts: ReadAttempt[];
  extraColumns?: ExtraColumn[];
  /** Entries that say a task was not attempted. */
  notAttempted: number;
  /** Nothing but the file's name says who the agent is. */
  isNamedAfterFile?: boolean;
  /** Whatever was assumed. */
  notes: string[];
}

export interface ResultFormat {
  detect(file: InputFile): boolean;
  read(file: InputFile, options: ReadOptions, known: KnownProblems): Promise<ReadResults> | ReadResults;
}
