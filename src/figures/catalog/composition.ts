import { groupBy, sum } from '../../core/collections.js';
import { counted } from '../../core/wording.js';
import { type Connection, sqlString } from '../../db/connection.js';
import { rowsOf } from '../../db/read.js';
import type { StudyOptions } from '../../pipeline/with-study.js';
import { hasAttempts } from '../../study/corpus/corpus.js';
import { namedSets } from '../../study/corpus/sets.js';
import { asCondition, describe, expressionIn } from '../../study/expressions.js';
import { onOneScale, RESCALED } from '../../study/one-scale.js';
import { openResults, selection } from '../../study/open-study.js';
import { besideLabels, framed, isNarrow, labelChannel } from '../charts/frame.js';
import type { SetFigure } from '../figure.js';
import { AS_LINES, CENTRED_LINES, labelsFor, mostLines } from '../text.js';
import { FONT_SIZE, INK } from '../theme.js';

const BINS = ['0–0.2', '0.2–0.4', '0.4–0.6', '0.6–0.8', '0.8–1', 'unknown'];
const SHADES = ['#c6dbef', '#8fbfe0', '#4f97cb', '#1f69ac', '#08306b', '#a8a8a8'];
const MAX_REPOS = 25;

/**
 * If the set has attempts, `--where` applies to them, as in every figure. Otherwise it applies to the set's
 * members.
 */
async function filterOf(index: Connection, options: StudyOptions): Promise<string> {
  if (options.where === undefined) return 'true';
  if (await hasAttempts(index, options.set))
    return `"#id" IN (SELECT problem_id FROM (${(await selection(await openResults(index), options)).rows}))`;
  return asCondition(
    await expressionIn(await describe(index, 'members'), options.where, '--where'),
    '--where',
  );
}

export const composition: SetFigure = {
  name: 'composition',
  title: "A set's composition",
  async drawSet(index, width, options) {
    // If a set has no problems yet, show its functions instead.
    await index.run(`CREATE OR REPLACE TEMP VIEW members AS
      SELECT problem_id AS "#id", 'problem' AS "#unit", * FROM problems
      UNION ALL BY NAME SELECT function_id AS "#id", 'function' AS "#unit", * FROM set_members WHERE set_name NOT IN (SELECT set_name FROM problems)
      UNION ALL BY NAME SELECT DISTINCT problem_id AS "#id", 'problem' AS "#unit", set_name, repo, code_line_count, harmonic, difficulty FROM results WHERE is_imported`);
    const sides = (await namedSets(index)).find(({ name }) => name === options.set)?.sides ?? [
      options.set ?? '',
    ];
    const members = `FROM members WHERE ${options.set === undefined ? 'true' : `set_name IN (${sides.map(sqlString).join(', ')})`} AND ${await filterOf(index, options)}`;
    const rescaled = options.pooled ? undefined : await onOneScale(index, 'member_scale', members);
    const rows = await rowsOf<{ repo: string; bin: number; count: number; unit: string }>(
      index,
      `SELECT coalesce(repo, 'no repository') AS repo, CASE WHEN difficulty IS NULL THEN 5 ELSE least(floor(difficulty * 5), 4) END AS bin, count(*) AS count, max(unit) AS unit
       FROM (SELECT min(repo) AS repo, min(difficulty) AS difficulty, min("#unit") AS unit FROM (${rescaled ?? members}) GROUP BY "#id")
       GROUP BY 1, 2 ORDER BY 1, 2`,
    );
    if (rows.length === 0) return { reason: 'there is no such set, or nothing in it passes the filter' };
    const total = (own: typeof rows): number => sum(own.map(({ count }) => count));
    const repos = [...groupBy(rows, ({ repo }) => repo)]
      .sort(([, a], [, b]) => total(b) - total(a))
      .map(([repo]) => repo);
    const nameOf = (repo: string): string =>
      repos.length <= MAX_REPOS || repos.indexOf(repo) < MAX_REPOS - 1
        ? repo
        : `${repos.length - MAX_REPOS + 1} others`;
    const labels = labelsFor(repos.map(nameOf), isNarrow(width) ? 80 : 170, repos.length > 18 ? 1 : 2);
    const values = rows.map((row) => ({
      repo: row.repo,
      label: labels.get(nameOf(row.repo)),
      bin: row.bin,
      difficulty: BINS[row.bin],
      count: row.count,
    }));
    const present = [...BINS.keys()].filter((bin) => rows.some((row) => (row.bin === 5) === (bin === 5)));
    const units = [...new Set(rows.map(({ unit }) => `${unit}s`))].join(' and ');
    const x = {
      field: 'count',
      aggregate: 'sum',
      type: 'quantitative',
      axis: {
        title: units.replace(/^./, (first) => first.toUpperCase()),
        tickCount: 4,
        tickMinStep: 1,
        format: ',d',
      },
    };
    const color = {
      field: 'difficulty',
      type: 'ordinal',
      scale: { domain: present.map((bin) => BINS[bin]), range: present.map((bin) => SHADES[bin]) },
      legend:
        present.length > 1
          ? { title: 'Difficulty (percentile)', symbolType: 'square', columns: isNarrow(width) ? 3 : 6 }
          : null,
    };
    const axis = { title: null, ticks: false, labelPadding: 4, ...AS_LINES, ...CENTRED_LINES };
    const body = {
      ...besideLabels(width / 2),
      height: labels.size * (5 + 8 * mostLines(labels.values())),
      data: { values },
      encoding: { y: labelChannel('label', labels, axis) },
      layer: [
        {
          mark: { type: 'bar', height: 9 },
          encoding: { x, color, order: { field: 'bin', type: 'ordinal' } },
        },
        {
          mark: { type: 'text', align: 'left', dx: 3, fontSize: FONT_SIZE.note, color: INK.quiet },
          encoding: { x, text: { field: 'count', aggregate: 'sum', type: 'quantitative', format: ',d' } },
        },
      ],
    };
    const note = `n = ${total(rows).toLocaleString('en-US')} ${units}, from ${counted(repos.length, 'repository', 'repositories')}.`;
    return {
      spec: framed(width, note, body),
      caption: `The ${units} of ${options.set === undefined ? 'every set' : `the set ${options.set}`}, by repository${present.length > 1 ? ' and difficulty' : ''}.`,
      nothingToShow: rows.length === 1 ? `all ${units} are in one bar` : undefined,
      notices: rescaled ? [RESCALED] : [],
    };
  },
};
