// The interface of a family, which is a group of related features. To add a family, write its file and list it in
// families.ts.
import type { Columns, RowOf } from '../../core/columns.js';
import type { Definition, FunctionLines, FunctionRef } from '../../python/definitions.js';
import type { ParsedModule } from '../../python/parse.js';
import type { Token } from '../../python/tokens.js';
import type { Edge } from '../../stats/graph/adjacency.js';
import type { CallGraph } from '../measures/call-graph.js';
import type { Spectrum } from '../measures/spectrum.js';
import type { Place } from '../measures/tracebacks.js';

export interface FunctionCode extends Definition {
  module: ParsedModule;
  /** The tokens from `def` to the end of the function. */
  tokens: Token[];
}

/** The call graph of a repository, with functions numbered from 0. An edge goes from a caller to its callee. */
export interface NumberedGraph {
  size: number;
  edges: readonly Edge[];
  /** How many threads the work may use. */
  threads: number;
}

/** What is kept of a function's body, in order to compare it with the other functions of its repository. */
export interface Outline {
  /** The names that it needs, and that the rest of its file does not mention. */
  untold: string[];
  /** The hashes of its distinct phrases. */
  phrases: number[];
}

export interface OutlinedRepo {
  /** In the order of the graph's numbers. A function that could not be parsed has no outline. */
  functions: (FunctionLines & { path: string; outline: Outline | null })[];
  edges: readonly Edge[];
}

/** What our own problems and imported tasks have in common. */
interface ChangedLines {
  /** For each block of changed lines, the number of lines and bytes removed plus the number added. */
  hunks: { lines: number; bytes: number }[];
}

type NamedFunction = FunctionRef & { function_id: string; path: string };

/** A corruption, just after a run of the whole test suite confirmed it. */
export interface ConfirmedBug extends ChangedLines {
  method: string;
  relation: string | null;
  /** The corrupted functions. Their line numbers refer to the corrupted file. */
  targets: (Place & NamedFunction)[];
  /** The helpers that were deleted from a region. */
  dropped: NamedFunction[];
  original(path: string): Buffer;
  corrupted(path: string): Buffer;
  /** The files that hold the shown failing tests, as the agent sees them. */
  shownTests(): Buffer[];
  outcome: string;
  /** The messages of the first few failures, among the tests that the agent sees. */
  failures: { message: string }[];
  shownFailing: number[];
  heldOut: ReadonlySet<number>;
  graph: CallGraph;
  /** Undefined where the suite could not be traced. */
  spectrum: Spectrum | undefined;
}

/** How clearly the failing tests point to one function. A value is null if no trace provides it. */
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
  /** The tokens of each line. Lines without tokens are left out. */
  removed: Token[][];
  added: Token[][];
}

/** The lines of a diff, with their comments and strings. */
export interface DiffText {
  added: string[];
  removed: string[];
  /** The old side of the diff: its removed lines, its context, and the headings of its hunks. */
  old: string[];
  /** The names of the existing functions that the diff changes, as far as the diff itself shows them. */
  functions: string[];
}

export interface ImportedTask extends ChangedLines {
  /** Every file that the patch changes. */
  paths: string[];
  fix: CodeEdit[];
  fixText: DiffText;
  /** These three are null if the file does not give them. */
  testText: DiffText | null;
  statement: string | null;
  failingTests: string[] | null;
  /** Absent if the patch could not be located in any source code that we have. */
  placement?: {
    /** The ids of the existing functions that the patch changes. */
    functions: string[];
    editsOutside: number;
    graph: CallGraph;
    readFile(path: string): string;
    /** True if the source code is the repaired version, so it already contains the lines that the fix adds. */
    holdsFix: boolean;
  };
}

/** A column that is left out is NULL. */
type Values<C extends Columns> = { [Name in keyof C]?: RowOf<C>[Name] | null };

/**
 * A family defines one function for each kind of thing that it can measure. The functions that it defines also decide
 * which views get its columns.
 */
export interface Family<C extends Columns = Columns> {
  /** What `calibrate --features` and `--ablate` call the family. It must not be the name of a column. */
  name: string;
  columns: C;
  /** Columns that are shown, but that no model uses unless the user names them. */
  notInModels?: readonly string[];
  ofFunction?(code: FunctionCode): Values<C>;
  /** One row for each function. */
  ofGraph?(graph: NumberedGraph): Promise<Values<C>[]>;
  /** One row for each function. */
  ofRepo?(repo: OutlinedRepo): Values<C>[];
  /**
   * These values are stored with the problem, so a new column is NULL for problems that were made before it existed.
   */
  ofBug?(bug: ConfirmedBug): Values<C>;
  /** These values are computed whenever the index is built, so every problem has them. */
  ofProblem?(problem: StoredProblem): Values<C>;
  ofTask?(task: ImportedTask): Values<C>;
}
