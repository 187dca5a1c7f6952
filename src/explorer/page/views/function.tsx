import type { JSX } from 'preact';
import { shellWord } from '../../../core/wording.js';
import { fixed } from '../../../figures/tables/sheet.js';
import type { FunctionDetail, Metric, ProblemRow } from '../../api.js';
import { linkTo, linkToQuery, type Params } from '../address.js';
import { decimal, number, percent } from '../numbers.js';
import { Attempts, Extent, IdLink } from '../parts/attempts.js';
import { Command } from '../parts/command.js';
import { Badge, Bar, Facts, Heading, Section } from '../parts/layout.js';
import { Neighbours } from '../parts/neighbours.js';
import { Empty, Note, Pending } from '../parts/notices.js';
import { OwnFacts } from '../parts/own-facts.js';
import { Source } from '../parts/source.js';
import { type Column, Table } from '../parts/table.js';
import { useView } from '../server.js';

const CALLS = 'SELECT * FROM calls WHERE $id IN (caller_id, callee_id)';
const TESTS = 'SELECT test_id FROM coverage WHERE function_id = $id ORDER BY test_id';
const ATTEMPTS = `SELECT attempt_id, run, problem_id, mode, sample, status, solved, score, cost
FROM results
WHERE problem_id IN (SELECT problem_id FROM problem_parts WHERE function_id = $id)`;

const percentile = (name: 'in_workspace' | 'in_repo', title: string): Column<Metric> => ({
  name,
  title,
  hint: 'The share of functions with a lower value, plus half the share with the same value',
  isNumber: true,
  show: (metric) => <Bar share={metric[name]}>{percent(metric[name])}</Bar>,
});

const METRICS: Column<Metric>[] = [
  { name: 'name', title: 'Metric', show: ({ name, comment }) => <span title={comment}>{name}</span> },
  { name: 'value', title: 'Value', isNumber: true },
  percentile('in_workspace', 'Workspace'),
  percentile('in_repo', 'Repository'),
];

const TEST_COLUMNS: Column<FunctionDetail['tests']['items'][number]>[] = [
  { name: 'test_id', title: 'Test', show: ({ test_id }) => <code class="test">{test_id}</code> },
  {
    name: 'fails',
    title: 'Without its body',
    show: ({ fails }) =>
      fails ? (
        <Badge tone="bad">fails</Badge>
      ) : (
        <span class="muted">{fails === null ? 'unknown' : 'passes'}</span>
      ),
  },
];

const PROBLEMS: Column<ProblemRow>[] = [
  { name: 'problem_id', title: 'Problem', show: (row) => <IdLink view="problem" id={row.problem_id} /> },
  { name: 'sets', title: 'Sets' },
  { name: 'method', title: 'Method' },
  { name: 'mutator', title: 'Mutator' },
  { name: 'n_corruptions', title: 'Corruptions', isNumber: true },
  { name: 'failing_tests', title: 'Failing tests', isNumber: true },
];

function Predicted(found: FunctionDetail): JSX.Element {
  const {
    predicted_difficulty: logits,
    predicted_difficulty_low: low,
    predicted_difficulty_high: high,
  } = found;
  return (
    <span title="How hard it is to write the body again, with a 95% interval. One more logit divides the odds of a solve by about 2.7.">
      {fixed(logits, 2)}{' '}
      {logits !== null && (
        <small>
          logits ({fixed(low, 1)} to {fixed(high, 1)})
        </small>
      )}
    </span>
  );
}

function Changed({ changed_on, first_released_on }: FunctionDetail): JSX.Element {
  const hint = changed_on
    ? 'The last real change to the body. For a package from the index, it was made between two releases.'
    : 'The day is not known. "breakpoint analyze --history" looks for it.';
  return (
    <span title={hint}>
      {changed_on ?? '–'} {first_released_on && <small>released {first_released_on}</small>}
    </span>
  );
}

function Tests({ function_id: id, repo, tests, is_traced, is_partial }: FunctionDetail): JSX.Element {
  const extent = <Extent of={tests} noun="test" link={linkToQuery(TESTS, { id })} />;
  return (
    <Section title="Covering tests" aside={tests.total > 0 && extent}>
      {is_partial && (
        <Note>The calls of some tests could not be traced, so more tests may run this function.</Note>
      )}
      {tests.total > 0 && (
        <Table label="Covering tests" columns={TEST_COLUMNS} rows={tests.items} pageRows={10} />
      )}
      {tests.total === 0 && is_traced && <p class="muted">No passing test was seen to run this function.</p>}
      {!is_traced && (
        <Empty title="The tests of this repository have not been traced">
          <Command args={`screen ${shellWord(repo)}`} />
        </Empty>
      )}
    </Section>
  );
}

export function FunctionView({ params }: { params: Params }): JSX.Element {
  const { id = '' } = params;
  const loaded = useView<FunctionDetail>('function', { id });
  if (!loaded.data) return <Pending of={loaded} />;
  const found = loaded.data;
  const { repo, problems, attempts, is_current } = found;
  const facts = {
    Difficulty: decimal(found.difficulty),
    'Predicted difficulty': <Predicted {...found} />,
    'Changed on': <Changed {...found} />,
    Callers: number(found.callers.total),
    Callees: number(found.callees.total),
    'Covering tests': number(found.covering_tests),
    'Fail without it': number(found.failing_tests),
    Problems: number(problems.length),
  };
  return (
    <>
      <Heading kind="Function" title={found.qualname}>
        <a href={linkTo('map', { repo })}>{repo}</a> · {found.path}:{found.start_line} · <code>{id}</code>
      </Heading>
      {is_current ? (
        <Facts facts={facts} />
      ) : (
        <Note>
          {found.is_analysed
            ? 'The repository no longer has this function.'
            : 'The repository has changed, and "breakpoint analyze" has not measured it since.'}{' '}
          The function is shown from an earlier snapshot.
        </Note>
      )}
      <OwnFacts values={found.labels} />
      <div class="columns wide-left">
        <div>
          <Section title="Source">
            <Source source={found.source} firstLine={found.start_line} />
          </Section>
          {is_current && (
            <>
              <Section title="Callers and callees" aside={<a href={linkToQuery(CALLS, { id })}>SQL</a>}>
                <Neighbours {...found} />
              </Section>
              <Tests {...found} />
            </>
          )}
        </div>
        <Section title="Metrics and percentiles">
          <Table label="Metrics" columns={METRICS} rows={found.metrics} pageRows={50} />
        </Section>
      </div>
      <Section title="Problems">
        {problems.length ? (
          <Table label="Problems" columns={PROBLEMS} rows={problems} />
        ) : (
          <p class="muted">No set has a problem that corrupts this function.</p>
        )}
      </Section>
      {attempts.total > 0 && <Attempts of={attempts} link={linkToQuery(ATTEMPTS, { id })} />}
    </>
  );
}
