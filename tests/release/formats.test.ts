// Workspaces as released versions stored them. A fixture is never made again: a new format gets one of its own.

import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { FUNCTION_FEATURES } from '../../src/difficulty/features/families.js';
import { SCORE_NAMES } from '../../src/difficulty/prior.js';
import { exportSet, report, sql, transcript } from '../../src/index.js';
import { RECORD_SCHEMAS } from '../../src/schema/subjects.js';
import { FORMAT } from '../../src/store/workspace.js';
import { contentsOf, newPath } from '../support/folders.js';
import { releasedWorkspace } from '../support/released.js';

/** No release has stored these kinds of record yet. The export below adds one more such kind. */
const UNRELEASED_KINDS = ['estimate', 'feature_import', 'history', 'test_strength'];

/** Sums of floating-point numbers depend on their order. */
const comparable = (rows: object[]): string[] =>
  rows
    .map((row) =>
      JSON.stringify(row, (_key, value) =>
        typeof value === 'number' ? Number(value.toPrecision(12)) : value,
      ),
    )
    .sort();

/** Values that the release worked out wrongly from its records. CHANGELOG.md lists them, and other tests check them. */
function withoutCorrected(row: Record<string, unknown>): object {
  const corrected = [
    ...(Number(row.n_corruptions) > 1 ? [...Object.keys(FUNCTION_FEATURES), ...SCORE_NAMES] : []),
    ...('attempt_id' in row && row.api === null ? ['cut_replies'] : []),
    ...('attempt_id' in row && row.test_budget_enforced === false && row.tool_set === null
      ? ['tool_calls', 'turns']
      : []),
  ];
  return Object.fromEntries(Object.entries(row).filter(([name]) => !corrected.includes(name)));
}

test.each(Array.from({ length: FORMAT }, (_, at) => at + 1))(
  'a workspace in format %i opens whole',
  async (format) => {
    const workspace = releasedWorkspace(format);
    const stored = contentsOf(join(workspace, 'records'));
    const views: Record<string, object[]> = JSON.parse(
      readFileSync(join(workspace, '..', 'views.json'), 'utf8'),
    );
    for (const [view, expected] of Object.entries(views)) {
      const columns = Object.keys(expected[0]).map((name) => `"${name}"`);
      expect(
        comparable(
          (await sql({ workspace, query: `SELECT ${columns} FROM ${view}` })).rows.map(withoutCorrected),
        ),
        view,
      ).toEqual(comparable(expected.map(withoutCorrected)));
    }
    const texts = `SELECT bool_and(coalesce(source LIKE '%def %', false)) AS ok FROM function_source
      UNION ALL SELECT bool_and(coalesce(diff LIKE 'diff --git %@@%', false)) FROM problem_parts`;
    expect((await sql({ workspace, query: texts })).rows).toEqual([{ ok: true }, { ok: true }]);
    const { attempt_id } = views.results.find(({ agent, solved }) => agent === 'openai:scripted' && solved);
    expect((await transcript({ workspace, attempt: attempt_id })).patch).toContain('+    return cents');
    expect((await exportSet({ workspace, set: 's', format: 'harbor', out: newPath() })).problems).toBe(
      views.problems.filter(({ set_name }) => set_name === 's').length,
    );
    expect(readFileSync((await report({ workspace })).path, 'utf8')).toContain('<svg');
    expect(contentsOf(join(workspace, 'records'))).toMatchObject(stored);
    if (format === FORMAT)
      expect([...readdirSync(join(workspace, 'records')), ...UNRELEASED_KINDS].sort()).toEqual(
        Object.keys(RECORD_SCHEMAS).sort(),
      );
  },
);
