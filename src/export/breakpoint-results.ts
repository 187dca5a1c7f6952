// Exports results in the format that Breakpoint's plotting scripts read.
import { existsSync, readFileSync } from 'node:fs';
import type { TranscriptEntry } from '../agents/episode.js';
import { TOOL_SETS, toolsOf, withTraits } from '../agents/tools/toolset.js';
import { traitsOf } from '../agents/traits.js';
import { groupBy, isObject, sum } from '../core/collections.js';
import { InputError } from '../core/errors.js';
import type { Problem } from '../schema/subjects.js';
import { writeAtomically } from '../store/atomic.js';
import { readBlob } from '../store/blobs.js';
import { prepareOutput } from '../store/outputs.js';
import { findRecord } from '../store/records.js';
import type { Workspace } from '../store/workspace.js';
import type { Exporter, ExportRequest } from './format.js';
import { asJsonLines } from './layout.js';
import { exportedWithoutErrors, notesOnBudgets, type ResultRow, resultsOfSet } from './set-results.js';

const THEIR_ARGUMENTS = new Map([
  ['code', 'func_code'],
  ['function_name', 'func_name'],
]);

function argumentsOf(tool: string, text: string): object {
  try {
    const given: unknown = JSON.parse(text);
    const named = (key: string): string =>
      tool === 'read_function' ? key : (THEIR_ARGUMENTS.get(key) ?? key);
    return Object.fromEntries(
      Object.entries(isObject(given) ? given : {}).map(([key, value]) => [named(key), value]),
    );
  } catch {
    return {};
  }
}

/** The problem_id of an imported result can be any text, so we check it before using it as a file name. */
const problemOf = (workspace: Workspace, { problem_id }: ResultRow): Problem | undefined =>
  /^[0-9a-f]{20}$/.test(problem_id) ? findRecord(workspace, 'candidate', problem_id) : undefined;

/** The tools that any of these attempts could use. Regions and unseen tests add some. */
function toolsIn(workspace: Workspace, rows: ResultRow[]): string[] {
  const names = rows.flatMap((row) => {
    const set = TOOL_SETS[row.tool_set ?? ''];
    if (!set) return [];
    const problem = problemOf(workspace, row);
    return toolsOf(withTraits(set, problem ? traitsOf(problem) : [])).map(({ schema }) => schema.name);
  });
  return [...new Set(names)];
}

function metadataOf(workspace: Workspace, row: ResultRow): object {
  const { problem_id, sample, repo, path, right_function, still_failing, transcript_blob } = row;
  const entries: TranscriptEntry[] = transcript_blob
    ? JSON.parse(readBlob(workspace, transcript_blob).toString())
    : [];
  const names = problemOf(workspace, row)?.targets ?? [];
  return {
    repo_path: repo,
    file_path: path,
    tool_usage: entries.flatMap((entry) =>
      entry.role === 'tool' && entry.is_counted
        ? { tool: entry.name, args: argumentsOf(entry.name, entry.arguments) }
        : [],
    ),
    test_info: { success: row.solved, failed: still_failing },
    right_function,
    ...(names.length > 1 && {
      num_corruptions: names.length,
      corruption_functions: names.map(({ qualname }) => qualname),
    }),
    problem_id,
    sample,
  };
}

function linesOf(workspace: Workspace, rows: ResultRow[]): object[] {
  const { run, agent, mode, max_iterations, test_budget, thinking_budget } = rows[0] as ResultRow;
  if (mode === null)
    throw new InputError(
      `The run "${run}" has no mode, which Breakpoint's results need. Use --format py-irt or samples.`,
    );
  const config = {
    model_name: agent.replace(/^(openai|anthropic):/, ''),
    mode: mode === 'targeted' ? 'corrupt' : mode,
    max_iterations,
    thinking_budget,
    test_budget,
    tools_allowed: toolsIn(workspace, rows),
    run,
  };
  const scoreOf = ({ score, solved }: ResultRow): number =>
    solved ? 1 : score !== null && score < 1 ? score : 0;
  const [scored, solves] = [sum(rows.map(scoreOf)), rows.filter(({ solved }) => solved).length];
  const totals = {
    total_problems: rows.length,
    success_count: scored,
    success_rate: scored / rows.length,
    perfect_solves: solves,
    perfect_solve_rate: solves / rows.length,
    avg_score: scored / rows.length,
    config,
  };
  return [
    totals,
    ...rows.map((row) => ({
      problem: row.qualname ?? row.problem_id,
      score: scoreOf(row),
      metadata: metadataOf(workspace, row),
      config,
    })),
  ];
}

/** A file's lines, without those that we wrote for these runs. */
function linesOfOthers(path: string, runs: Set<string>): string {
  const isOurs = (line: string): boolean => {
    try {
      return runs.has(JSON.parse(line).config.run);
    } catch {
      return false;
    }
  };
  const lines = existsSync(path) ? readFileSync(path, 'utf8').split('\n') : [];
  return lines.flatMap((line) => (line.trim() === '' || isOurs(line) ? [] : `${line}\n`)).join('');
}

/**
 * Several sets can share one file. Errors are left out, since Breakpoint's scripts would count them as failures.
 * With `appends`, the file keeps its other runs.
 */
export async function writeBreakpointResults(
  out: string,
  requests: ExportRequest[],
  { appends = false } = {},
): ReturnType<Exporter> {
  const all: ResultRow[] = [];
  for (const request of requests)
    for (const rows of (await resultsOfSet(request)).values()) for (const row of rows) all.push(row);
  const graded = all.filter(({ solved }) => solved !== null);
  const runs = groupBy(graded, ({ run, mode }) => `${run}\n${mode}`);
  const workspace = requests[0]?.stage.workspace as Workspace;
  const path = prepareOutput(out);
  const kept = appends ? linesOfOthers(path, new Set(all.map(({ run }) => run))) : '';
  writeAtomically(path, kept + asJsonLines([...runs.values()].flatMap((rows) => linesOf(workspace, rows))));
  const exported = exportedWithoutErrors(path, all, graded);
  return { ...exported, notes: [...exported.notes, ...notesOnBudgets(graded)] };
}

export const exportBreakpointResults: Exporter = (request) => writeBreakpointResults(request.out, [request]);
