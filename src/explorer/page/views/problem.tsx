import type { JSX } from 'preact';
import { counted } from '../../../core/wording.js';
import type { ProblemDetail } from '../../api.js';
import { linkToQuery, type Params } from '../address.js';
import { Attempts, Extent } from '../parts/attempts.js';
import { BugSection, namesIn, TestTable } from '../parts/bug.js';
import { Heading, Section } from '../parts/layout.js';
import { Note, Pending } from '../parts/notices.js';
import { OwnFacts } from '../parts/own-facts.js';
import { SetSteps } from '../parts/set-steps.js';
import { useView } from '../server.js';

const TESTS = 'SELECT * FROM problem_failures WHERE problem_id = $id ORDER BY test_id';
const TASK = 'FROM problems WHERE problem_id = $id';
const ATTEMPTS = `SELECT attempt_id, run, mode, sample, status, solved, score, cost
FROM results
WHERE problem_id = $id`;

export function ProblemView({ params: { id = '', set } }: { params: Params }): JSX.Element {
  const loaded = useView<ProblemDetail>('problem', { id });
  if (!loaded.data) return <Pending of={loaded} />;
  const { bug, places, is_task, own, tests, unfair, attempts } = loaded.data;
  return (
    <>
      <Heading kind="Problem" title={bug ? namesIn(bug) : id}>
        {bug && (
          <>
            {bug.repo} · <code>{id}</code>
          </>
        )}
      </Heading>
      <SetSteps {...{ id, places, set }} />
      <OwnFacts values={own} />
      {bug ? (
        <>
          <BugSection bug={bug} />
          <Section
            title="Failing tests"
            aside={<Extent of={tests} noun="test" link={linkToQuery(TESTS, { id })} />}
          >
            <TestTable rows={tests.items} />
          </Section>
          {unfair.total > 0 && (
            <Section title="Unfair tests" aside={counted(unfair.total, 'test')}>
              <TestTable
                rows={unfair.items}
                outcome={({ is_graded }) => (is_graded ? 'shown to the agent' : 'left out of the grade')}
              />
            </Section>
          )}
        </>
      ) : is_task ? (
        <Note>
          This is an imported task. Its code and tests are not kept, but{' '}
          <a href={linkToQuery(TASK, { id })}>its features</a> are.
        </Note>
      ) : (
        <Note>
          This problem is known only from imported results, so the workspace does not have its code or tests.
        </Note>
      )}
      <Attempts of={attempts} link={linkToQuery(ATTEMPTS, { id })} />
    </>
  );
}
