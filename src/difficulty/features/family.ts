// What a family of features must do. To add one, write its file and list it in families.ts.
import type { Columns, RowOf } from '../../core/columns.js';
import type { Definition } from '../../python/definitions.js';
import type { ParsedModule } from '../../python/parse.js';
import type { Token } from '../../python/tokens.js';
import type { Edge } from '../../stats/graph/adjacency.js';
import type { CallGraph } from '../measures/call-graph.js';
import type { Spectrum } from '../measures/spectrum.js';
import type { Place } from '../measures/tracebacks.js';

export interface FunctionCode extends Definition {
  module: ParsedModule;
  /** From its `def` to its end. */
  tokens: Token[];
}

/** A repository's functions, numbered from 0. An edge runs from a caller to its callee. */
export interface NumberedGraph {
  size: number;
  edges: readonly Edge[];
  /** How many threads the work may use. */
  threads: number;
}

/** What our own problems and imported tasks have in common. */
interface ChangedLines {
  /** For each changed run of lines: the lines and bytes that it removes, plus those that it adds. */
  hunks: { lines: number; bytes: number }[];
}

/** A corruption, just after the whole test run that confirmed it. */
export interface ConfirmedBug extends ChangedLines {
  /** Each function's place is the one that it has in the corrupted file. */
  targets: (Place & { function_id: string })[];
  original(path: string): Buffer;
  corrupted(path: string): Buffer;
  outcome: string;
  /** The first few causes, among the tests that the agent sees. */
  failures: { message: string }[];
  shownFailing: number[];
  heldOut: ReadonlySet<number>;
  graph: CallGraph;
  /** Undefined where the suite could not be traced. */
  spectrum: Spectrum | undefined;
}

/** How plainly the failing tests point at one function. Null where no trace says. */
export interface Clues {
  test_distance: number | null;
  ochiai_rank: number | null;
  in_traceback: boolean;
}

export interface StoredProblem {
  outcome: string;
  failing: number[];
  held_out: number[];
  /** One for each corrupted function. */
  parts: Clues[];
}

export interface CodeEdit {
  path: string;
  line: number;
  /** The tokens of each line that has any. */
  removed: Token[][];
  added: Token[][];
}

export interface ImportedTask extends ChangedLines {
  /** Every file that the patch changes. */
  paths: string[];
  fix: CodeEdit[];
  failingTests: string[] | null;
  /** Absent where the patch has no place in any source code that we have. */
  placement?: {
    /** The ids of the existing functions that it changes. */
    functions: string[];
    editsOutside: number;
    graph: CallGraph;
    readFile(path: string): string;
    /** The code is the repaired side, so it holds the lines that the fix adds. */
    holdsFix: boolean;
  };
}

/** A column that is left out is NULL. */
type Values<C extends Columns> = { [Name in keyof C]?: RowOf<C>[Name] | null };

/** A family has a function for each kind of thing that it can measure. That also decides which views get its columns. */
export interface Family<C extends Columns = Columns> {
  columns: C;
  /** Columns that are shown, but that no model uses unless the user names them. */
  notInModels?: readonly string[];
  ofFunction?(code: FunctionCode): Values<C>;
  /** One row for each function. */
  ofGraph?(graph: NumberedGraph): Promise<Values<C>[]>;
  /** The values are stored with the problem, so a new column is NULL for problems that were made before it. */
  ofBug?(bug: ConfirmedBug): Values<C>;
  /** The values are worked out whenever the index is built, so every problem has them. */
  ofProblem?(problem: StoredProblem): Values<C>;
  ofTask?(task: ImportedTask): Values<C>;
}
