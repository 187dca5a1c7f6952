// What the agents' benchmarks share: removals from toolz, and Python environments for outside programs.

import { existsSync } from 'node:fs';
import { packagePath } from '../../../src/core/package.js';
import { corrupt, select, sql, status } from '../../../src/index.js';
import { ATTEMPT } from '../../../src/schema/attempt.js';
import { GRADE } from '../../../src/schema/grade.js';
import { RUN } from '../../../src/schema/run.js';
import type { RecordKind } from '../../../src/schema/subjects.js';
import type { Workspace } from '../../../src/store/workspace.js';
import { checkNone, forgetRecords, preparePackages } from '../engine/setup.js';
import { runProgram } from '../graph/programs.js';

export const SET = 'toolz';

/** The eight shortest functions of `itertoolz.py` that have a test or two. Earlier runs are forgotten. */
export async function prepareSet(name: string): Promise<Workspace> {
  for (const variable of Object.keys(process.env))
    if (/^(OPENAI|ANTHROPIC)_/.test(variable)) delete process.env[variable];
  const { workspace } = await preparePackages(`agents-${name}`, ['toolz']);
  const options = { workspace: workspace.root, set: SET };
  if (!(await status({ workspace: workspace.root })).sets.some(({ set_name }) => set_name === SET)) {
    const query = `FROM functions WHERE path = 'toolz/itertoolz.py' AND qualname NOT LIKE '%.%' AND qualname NOT LIKE '\\_%' ESCAPE '\\'
      ORDER BY code_line_count, qualname LIMIT 8`;
    await select({ ...options, sql: query });
  }
  checkNone((await corrupt({ ...options, minFailing: 1 })).failures);
  forgetRuns(workspace);
  return workspace;
}

/** The index is rebuilt without them. */
export function forgetRuns(workspace: Workspace): void {
  forgetRecords(
    workspace,
    [RUN, ATTEMPT, GRADE].flatMap(({ records }) => Object.keys(records) as RecordKind[]),
  );
}

export const rowsIn = async <Row>({ root }: Workspace, query: string): Promise<Row[]> =>
  (await sql({ workspace: root, query })).rows as Row[];

/** The folder of a virtual environment that has these packages. */
export async function environmentWith(name: string, packages: string[]): Promise<string> {
  const folder = packagePath('.cache', 'bench', `agents-${name}-venv`);
  if (!existsSync(folder)) await runProgram('python3', ['-m', 'venv', folder]);
  await runProgram(`${folder}/bin/python`, ['-m', 'pip', 'install', '--quiet', ...packages]);
  return folder;
}
