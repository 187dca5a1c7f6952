// What the call graph's benchmarks share: their tools, real packages, and timed runs of the built command.
import { cpSync, existsSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { packagePath } from '../../../src/core/package.js';
import { type AddOptions, add, sql } from '../../../src/index.js';
import { namedRepos } from '../../../src/repos/catalog.js';
import { Tree } from '../../../src/repos/tree.js';
import type { Repo } from '../../../src/schema/subjects.js';
import { Workspace } from '../../../src/store/workspace.js';
import { checkNone } from '../engine/setup.js';
import { runProgram } from './programs.js';

const TOOLS = ['code2flow==2.5.1', 'networkx==3.6.1', 'radon==6.0.1', 'uv==0.13.15'];
export const DJANGO = 'pypi:django==5.2';

export const benchPath = (...parts: string[]): string => packagePath('.cache', 'bench', 'graph', ...parts);

export function emptied(folder: string): string {
  rmSync(folder, { recursive: true, force: true });
  return folder;
}

/** A Python that has the peers. */
export async function toolsPython(): Promise<string> {
  const python = benchPath('tools', 'bin', 'python');
  if (!existsSync(python)) await runProgram('python3', ['-m', 'venv', benchPath('tools')]);
  await runProgram(python, ['-m', 'pip', 'install', '--quiet', ...TOOLS]);
  return python;
}

/** Adds repositories to a new workspace, so that nothing in it was analysed by an earlier build. */
export async function addToNewWorkspace(
  name: string,
  options: AddOptions,
): Promise<{ workspace: string; repos: Repo[] }> {
  const workspace = emptied(benchPath('workspaces', name));
  checkNone((await add({ ...options, workspace })).failures);
  return { workspace, repos: namedRepos(new Workspace(workspace)) };
}

export function checkOut(workspace: string, repo: Repo): string {
  const folder = emptied(join(`${workspace}-trees`, repo.name));
  Tree.open(new Workspace(workspace), repo.snapshot).writeTo(folder);
  return folder;
}

export interface StoredGraph {
  /** In source order. */
  functions: { function_id: string; path: string; start_line: number; end_line: number }[];
  edges: [caller: number, callee: number][];
  resolutions: string[];
}

export async function storedGraph(workspace: string, repo: string): Promise<StoredGraph> {
  const rows = async <Row>(query: string): Promise<Row[]> =>
    (await sql({ workspace, query, params: { repo } })).rows as Row[];
  const functions = await rows<StoredGraph['functions'][number]>(
    'FROM functions WHERE repo = $repo ORDER BY path, start_line',
  );
  const calls = await rows<Record<'caller_id' | 'callee_id' | 'resolution', string>>(
    'FROM calls WHERE repo = $repo AND is_static',
  );
  const nodes = new Map(functions.map(({ function_id }, node) => [function_id, node]));
  return {
    functions,
    edges: calls.map(({ caller_id, callee_id }) => [nodes.get(caller_id) ?? -1, nodes.get(callee_id) ?? -1]),
    resolutions: calls.map(({ resolution }) => resolution),
  };
}

/** The wall time and the peak memory of one `breakpoint analyze`, from the start of its process to the end. */
export async function timeAnalyze(workspace: string): Promise<{ seconds: number; megabytes: number }> {
  const report = join(workspace, '..', 'peak-memory');
  const hook = `import { writeFileSync } from 'node:fs';
    process.on('exit', () => writeFileSync(${JSON.stringify(report)}, String(process.resourceUsage().maxRSS)));`;
  const command = [packagePath('dist/cli/main.js'), 'analyze', '--workspace', workspace];
  const start = performance.now();
  await runProgram(process.execPath, [
    '--import',
    `data:text/javascript,${encodeURIComponent(hook)}`,
    ...command,
  ]);
  return {
    seconds: (performance.now() - start) / 1000,
    megabytes: Number(readFileSync(report, 'utf8')) / 1024,
  };
}

/** A copy of a workspace that has only been added to, for one more cold run. */
export function copyOf(workspace: string): string {
  const copy = emptied(`${workspace}-copy`);
  cpSync(workspace, copy, { recursive: true, preserveTimestamps: true });
  return copy;
}

export const median = (values: number[]): number =>
  values.toSorted((a, b) => a - b)[values.length >> 1] ?? Number.NaN;
