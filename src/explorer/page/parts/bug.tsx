// A problem's corruptions and tests. Both the problem view and the attempt view show them.
import type { ComponentChildren, JSX } from 'preact';
import type { Bug, TestRow } from '../../api.js';
import { linkTo } from '../address.js';
import { Diff } from './diff.js';
import { Badge, Section } from './layout.js';
import { type Column, Table } from './table.js';

export const namesIn = ({ targets }: Bug): string => targets.map(({ qualname }) => qualname).join(', ');

export function BugSection({ bug }: { bug: Bug }): JSX.Element {
  const targets = bug.targets.map(({ function_id: id, qualname, mutator }, at) => (
    <span key={id}>
      {at > 0 && ', '}
      <a href={linkTo('function', { id })}>{qualname}</a> ({mutator ?? bug.method})
    </span>
  ));
  return (
    <Section title="The bug" aside={targets}>
      <Diff diff={bug.diff} />
    </Section>
  );
}

function TestName({ test_id, is_held_out, message }: TestRow): JSX.Element {
  const name = (
    <>
      <code>{test_id}</code> {is_held_out && <Badge>held out</Badge>}
    </>
  );
  if (!message) return <span class="test">{name}</span>;
  return (
    <details class="test">
      <summary>{name}</summary>
      <pre>{message}</pre>
    </details>
  );
}

export function TestTable<Row extends TestRow>(props: {
  rows: Row[];
  outcome?(row: Row): ComponentChildren;
}): JSX.Element {
  const columns: Column<Row>[] = [
    { name: 'test_id', title: 'Test', show: (row) => <TestName key={row.test_id} {...row} /> },
  ];
  if (props.outcome) columns.push({ name: 'outcome', title: 'Outcome', show: props.outcome });
  return <Table label="Tests" columns={columns} rows={props.rows} pageRows={10} />;
}
