import type { Sheet } from '../../core/table.js';
import { counted } from '../../core/wording.js';
import type { CompareResult, Side } from '../../study/compare.js';
import { messagesOf } from '../../study/notices.js';
import { fixed, NONE, percent, pValue, reasonsIn, sheetOf, significant, span, whole } from './sheet.js';

export const points = (share: number): string => `${share > 0 ? '+' : ''}${fixed(100 * share, 1)}`;

export const costPerSolve = ({ cost_per_solve }: Side): string =>
  cost_per_solve === null ? NONE : `$${significant(cost_per_solve)}`;

export function verdictLine({ verdict, a, b, pairs }: CompareResult): string {
  if (verdict === 'insufficient evidence')
    return `${verdict} (${counted(pairs, 'pair')}, and at least 10 are needed)`;
  return verdict === 'no significant difference'
    ? verdict
    : `${verdict}: ${b.name} solves ${verdict === 'significant improvement' ? 'more' : 'fewer'} than ${a.name}`;
}

function gainSheets({ gains }: CompareResult): Sheet[] {
  const titles = {
    solved: 'The problems that each side solves',
    solved_alone: 'The problems that only one side solves',
  };
  return Object.entries(gains.length ? titles : {}).map(([problems, title]) => {
    const rows = gains.filter((row) => row.problems === problems);
    return sheetOf(
      title,
      rows,
      [
        ['Metric', (row) => row.metric],
        ['>n, A', (row) => whole(row.n_a)],
        ['>n, B', (row) => whole(row.n_b)],
        ['>Median, A', (row) => significant(row.median_a)],
        ['>Median, B', (row) => significant(row.median_b)],
        [">Cohen's d", (row) => fixed(row.cohens_d)],
        ['>U', (row) => fixed(row.u, 1)],
        ['>p', (row) => pValue(row.p)],
        ['>p, Holm', (row) => pValue(row.p_holm)],
      ],
      [
        ...(problems === 'solved'
          ? ["d is positive where B's values are higher. The two groups overlap, so p tends to be too high."]
          : []),
        ...reasonsIn(rows),
      ],
    );
  });
}

export function compareSheets(result: CompareResult): Sheet[] {
  const { a, b, difference, pairs_needed, output_token_inflation: inflation } = result;
  const unpriced = [a, b].flatMap(({ name, cost, solved }) =>
    cost === null
      ? [`${NONE}: not every attempt of ${name} has a cost.`]
      : solved === 0
        ? [`${NONE}: ${name} solved nothing.`]
        : [],
  );
  const hasCost = a.cost !== null || b.cost !== null;
  const findings = [
    ['Verdict', verdictLine(result)],
    [
      'B - A, in points',
      `${points(difference.estimate)} (95%: ${span(difference.low, difference.high, points)})`,
    ],
    [
      '95% by repository',
      difference.reason ?? span(difference.clustered_low, difference.clustered_high, points),
    ],
    ...(difference.lowest === null
      ? []
      : [['If errors count', span(difference.lowest, difference.highest, points)]]),
    ['Problems where A did better', whole(result.only_a)],
    ['Problems where B did better', whole(result.only_b)],
    [`p, ${result.test}`, pValue(result.p)],
    [
      'Problems needed to detect this',
      pairs_needed === null
        ? 'there is no difference to detect'
        : `${whole(pairs_needed)} (80% power at the 5% level)`,
    ],
    ['Output tokens, B over A', inflation === null ? 'not reported' : `${fixed(inflation)} times`],
  ];
  return [
    sheetOf(
      `On ${counted(result.pairs, 'shared problem')}`,
      [a, b],
      [
        ['Side', (side) => `${side === a ? 'A' : 'B'}: ${side.name}`],
        ['>Solved', (side) => `${whole(side.solved)}/${whole(side.attempts)}`],
        ['>Flagged', (side) => whole(side.flagged)],
        ['>Errors', (side) => whole(side.errors)],
        ['>Flaky', (side) => whole(side.flaky)],
        ['>Rate', (side) => percent(side.rate)],
        ['>95% Wilson', (side) => span(side.low, side.high)],
        hasCost && ['>Cost per solve', costPerSolve],
      ],
      [
        ...messagesOf(result.notices),
        ...(hasCost ? unpriced : ['No cost per solve: not every attempt has a cost.']),
      ],
    ),
    sheetOf(
      'Settings that differ',
      result.settings,
      [
        ['Setting', ({ setting }) => setting],
        ['A', (row) => row.a ?? NONE],
        ['B', (row) => row.b ?? NONE],
      ],
      result.settings.length ? [] : ['No difference in settings is recorded.'],
    ),
    sheetOf('The difference', findings, [
      ['Finding', ([name = '']) => name],
      ['Value', ([, value = '']) => value],
    ]),
    ...gainSheets(result),
  ];
}
