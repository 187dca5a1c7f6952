// The interface of a result format. To add a format, write its file and list it in formats.ts.
import type { StageOptions } from '../../pipeline/stage.js';
import type { ExtraColumn } from '../../schema/result-import.js';
import type { InputFile } from '../files/input-file.js';
import type { DecimalMark } from '../tables/numbers.js';
import type { KnownProblems } from './known-problems.js';
import type { Transcripts } from './transcripts.js';

export interface ReadOptions extends Pick<StageOptions, 'signal' | 'onEvent'> {
  /** The agent, for a file that names none. Default: the file's name. */
  agent?: string | undefined;
  /** The header of the column for each role that cannot be detected, such as `{ solved: 'ok?' }`. */
  columns?: Record<string, string> | undefined;
  /** What each row of a wide table is. It is needed only if the first header does not make this clear. */
  rows?: 'problems' | 'agents' | undefined;
  /** The decimal mark. It is needed only if the numbers are ambiguous. */
  decimal?: DecimalMark | undefined;
}

/** An attempt may also have any column of `IMPORTED_DETAILS` and `FROM_LOGS`, and those that tries.ts reads. */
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
  /** The attempt's line in the file, for messages. */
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
  /** True if the agent's name was taken from the file's name. */
  isNamedAfterFile?: boolean;
  /** The name for a new set, if the file's own name would say nothing. */
  setName?: string;
  /** True for a harness's report, which can give the outcomes of trajectories. */
  isReport?: boolean;
  /** The transcripts that the attempts name in `transcript_blob`. */
  transcripts?: Transcripts;
  /**
   * Set if the tool does not number its samples, so that they get their numbers when they are stored. The tool planned
   * `perProblem` samples of each problem. `isWhole` says that the file has every sample that the tool still has.
   */
  unnumbered?: { perProblem: number; isWhole: boolean };
  /** Messages that tell the user what was assumed while reading the file. */
  notes: string[];
}

export interface ResultFormat {
  detect(file: InputFile): boolean;
  read(file: InputFile, options: ReadOptions, known: KnownProblems): Promise<ReadResults> | ReadResults;
}
