// A problem's corruptions and tests. Both the problem view and the attempt view show them.
import type { ComponentChildren, JSX } from 'preact';
import { groupBy } from '../../../core/collections.js';
import { counted } from '../../../core/wording.js';
import type { Bug, TestRow } from '../../api.js';
import { linkTo } from '../address.js';
import { Diff } from './diff.js';
import { Badge, Section } from './layout.js';
import { type Column, Table } from './table.js';

export function namesIn({ targets, region }: Bug): string {
  const names = targets.map(({ qualname }) => qualname);
  return region && names.length > 1
    ? `${names[0]} and ${counted(names.length - 1, 'more function')}`
    : names.join(', ');
}

/** A region can have hundreds of functions, so each file's list is closed at first. */
function RegionSection({ bug: { targets, diff }, dropped }: { bug: Bug; dropped: string[] }): JSX.Element {
  const sorted = targets.toSorted(
    (a, b) => a.path.localeCompare(b.path) || a.qualname.localeCompare(b.qualname),
  );
  const files = [...groupBy(sorted, ({ path }) => path)];
  return (
    <Section
      title="The removed region"
      aside={`${counted(targets.length, 'function')} in ${counted(files.length, 'file')}`}
    >
      <div class="region">
        {files.map(([path, inFile]) => (
          <details key={path}>
            <summary>
              <code>{path}</code> <span class="muted">{counted(inFile.length, 'function')}</span>
            </summary>
            {inFile.map(({ function_id: id, qualname, at_import }, at) => (
              <span key={id}>
                {at > 0 && ', '}
                <a href={linkTo('function', { id })}>{qualname}</a>
                {at_import && ' (runs at import)'}
              </span>
            ))}
          </details>
        ))}
        {dropped.length > 0 && (
          <details>
            <summary>{counted(dropped.length, 'deleted private helper')}</summary>
            {dropped.join(', ')}
          </details>
        )}
      </div>
      <Diff diff={diff} />
    </Section>
  );
}

export function BugSection({ bug }: { bug: Bug }): JSX.Element {
  if (bug.region) return <RegionSection bug={bug} dropped={bug.region.dropped} />;
  const targets = bug.targets.map(({ function_id: id, qualname, mutator }, at) => (
    <span key={id}>
      {at > 0 && ', '}
      <a href={linkTo('function', { id })}>{qualname}</a> ({mutator ?? bug.method})
    </span>
  ));
  return (
    <Section title="The bug" aside={targets}>
      <Diff diff={bug.diff} isShort={true} />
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
