import type { JSX } from 'preact';
import { counted } from '../../../core/wording.js';
import type { AttemptDetail, SubmissionRow } from '../../api.js';
import { linkTo, linkToQuery, type Params } from '../address.js';
import { decimal, dollars, duration, number } from '../numbers.js';
import { IdLink, Verdict } from '../parts/attempts.js';
import { BugSection, namesIn, TestTable } from '../parts/bug.js';
import { Diff } from '../parts/diff.js';
import { Badge, Facts, Heading, Section } from '../parts/layout.js';
import { Alert, Note, Pending } from '../parts/notices.js';
import { type Column, Table } from '../parts/table.js';
import { Transcript } from '../parts/transcript.js';
import { useView } from '../server.js';

type Result = AttemptDetail['result'];

const EVERY_COLUMN = `UNPIVOT (SELECT COLUMNS(*)::TEXT FROM results WHERE attempt_id = $id AND run = $run)
ON COLUMNS(*)`;

const SUBMISSIONS: Column<SubmissionRow>[] = [
  { name: 'submission', title: 'Submission', show: (row) => row.submission },
  { name: 'solved', title: 'Outcome', show: (row) => <Verdict solved={row.solved} /> },
  { name: 'still_failing', title: 'Failing tests', isNumber: true },
  { name: 'score', title: 'Score', isNumber: true, show: (row) => decimal(row.score) },
  { name: 'tool_calls', title: 'Tool calls so far', isNumber: true },
  { name: 'elapsed_seconds', title: 'After', isNumber: true, show: (row) => duration(row.elapsed_seconds) },
];

function factsOf(result: Result): Record<string, string | undefined> {
  const known = (name: string, show: (value: number) => string): string | undefined =>
    typeof result[name] === 'number' ? show(result[name]) : undefined;
  const spent = (name: string, budget: string): string | undefined =>
    known(name, (used) => `${number(used)}${known(budget, (most) => ` of ${number(most)}`) ?? ''}`);
  return {
    Score: known('score', decimal),
    'Held-out score': known('held_out_score', decimal),
    'Tool calls': spent('tool_calls', result.is_imported ? 'max_iterations' : 'allowed_tool_calls'),
    'Test runs': spent('submissions', result.is_imported ? 'test_budget' : 'allowed_test_runs'),
    'Context drops': known('context_drops', number),
    'Tokens in': known('input_tokens', number),
    'Tokens out': known('output_tokens', number),
    Cost: known('cost', dollars) ?? (result.turns ? 'unknown' : undefined),
    Time: known('seconds', duration),
    'Stopped by': result.stop_reason ? String(result.stop_reason) : undefined,
  };
}

function Cautions({ result }: { result: Result }): JSX.Element {
  const { is_imported, had_network, is_flaky, passed_shown, solved, test_outcome, safety_flags, notes } =
    result;
  const cautions = [
    is_imported &&
      `This result was imported, so it has no patch${result.transcript_blob ? '' : ' and no transcript'}.`,
    had_network && 'The agent could reach the network, so it could have downloaded the published package.',
    result.refused_requests && `These requests were refused:\n${result.refused_requests}`,
    is_flaky && 'This problem is flaky. For at least one patch, the verdict changed between test runs.',
    passed_shown &&
      !solved &&
      'The patch passed the tests that the agent was shown, but failed held-out tests.',
    test_outcome && test_outcome !== 'completed' && `The graded test run ended as ${test_outcome}.`,
    safety_flags &&
      `The safety gate flagged these unsafe or unexpected actions of the agent:\n${safety_flags}`,
    notes,
  ];
  return (
    <>
      {result.error && <Alert>{result.error}</Alert>}
      {cautions.map((caution, at) => caution && <Note key={at}>{caution}</Note>)}
    </>
  );
}

function Tests({ result, tests }: AttemptDetail): JSX.Element | null {
  if (!tests) return null;
  const failing = Number(result.still_failing);
  const summary = [
    `${number(tests.total - failing)} fixed, ${number(failing)} failing`,
    `passed in ${result.grade_passes} of ${counted(Number(result.grade_runs), 'run')}`,
    ...(tests.items.length < tests.total ? [`the first ${number(tests.items.length)} are listed`] : []),
  ];
  return (
    <Section title="Tests" aside={summary.join(' · ')}>
      <TestTable
        rows={tests.items}
        outcome={({ outcome }) => <Badge tone={outcome === 'fixed' ? 'good' : 'bad'}>{outcome}</Badge>}
      />
    </Section>
  );
}

export function AttemptView({ params: { id = '', run } }: { params: Params }): JSX.Element {
  const loaded = useView<AttemptDetail>('attempt', { id, run });
  if (!loaded.data) return <Pending of={loaded} />;
  const { result, runs, bug, patch, entries, submissions } = loaded.data;
  return (
    <>
      <Heading
        kind="Attempt"
        title={`${result.agent} on ${bug ? namesIn(bug) : result.problem_id}`}
        badges={<Verdict solved={result.solved} />}
      >
        Run {result.run}
        {runs.map(
          (other) =>
            other !== result.run && (
              <span key={other}>
                , also <a href={linkTo('attempt', { id, run: other })}>{other}</a>
              </span>
            ),
        )}{' '}
        · problem <IdLink view="problem" id={result.problem_id} within={{ set: result.set_name }} />
        {result.mode && ` · mode ${result.mode}`} · sample {result.sample} ·{' '}
        <a href={linkToQuery(EVERY_COLUMN, { id, run: result.run })}>every column</a>
      </Heading>
      <Facts facts={factsOf(result)} />
      <Cautions result={result} />
      <div class="columns">
        {bug && <BugSection bug={bug} />}
        {patch !== null && (
          <Section
            title="The agent's patch"
            aside={
              result.right_function
                ? 'The patch changes every corrupted function'
                : patch && 'The patch leaves a corrupted function unchanged'
            }
          >
            {patch ? <Diff diff={patch} /> : <p class="muted">The agent changed nothing.</p>}
          </Section>
        )}
      </div>
      <Tests {...loaded.data} />
      {entries.length > 0 && (
        <Section title="Transcript">
          <Transcript entries={entries} />
        </Section>
      )}
      {submissions.length > 0 && (
        <Section title="Submissions">
          <Table label="Submissions" columns={SUBMISSIONS} rows={submissions} />
        </Section>
      )}
    </>
  );
}
