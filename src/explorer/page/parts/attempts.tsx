// The list of attempts that several views show.
import type { JSX } from 'preact';
import { counted } from '../../../core/wording.js';
import type { FirstRows, ListedAttempt } from '../../api.js';
import { type Changes, linkTo } from '../address.js';
import { decimal, dollars, number } from '../numbers.js';
import { Badge, Section } from './layout.js';
import { type Column, Table } from './table.js';

export function Verdict({ solved }: { solved: boolean | null }): JSX.Element {
  if (solved === null) return <Badge tone="warn">error</Badge>;
  return solved ? <Badge tone="good">solved</Badge> : <Badge tone="bad">not solved</Badge>;
}

/** Shortens a hash to 8 characters. An imported id is a name, so it is not shortened. */
const shortId = (id: string): string => (/^[0-9a-f]{20}$/.test(id) ? id.slice(0, 8) : id);

/** `within` names the run of an attempt, or the set of a problem. */
export const IdLink = ({ view, id, within }: { view: string; id: string; within?: Changes }): JSX.Element => (
  <a class="id" href={linkTo(view, { id, ...within })} title={id}>
    {shortId(id)}
  </a>
);

/** Shows the length of a list, and links to the query that returns the whole list. */
export const Extent = ({
  of,
  noun,
  link,
}: {
  of: FirstRows<unknown>;
  noun: string;
  link: string;
}): JSX.Element => (
  <>
    {of.items.length < of.total && `The first ${number(of.items.length)} of `}
    {counted(of.total, noun)} · <a href={link}>SQL</a>
  </>
);

const COLUMNS: Column<ListedAttempt>[] = [
  {
    name: 'attempt_id',
    title: 'Attempt',
    show: (row) => <IdLink view="attempt" id={row.attempt_id} within={{ run: row.run }} />,
  },
  { name: 'runs', title: 'Run' },
  { name: 'agent', title: 'Agent' },
  { name: 'problem_id', title: 'Problem', show: (row) => <IdLink view="problem" id={row.problem_id} /> },
  { name: 'mode', title: 'Mode' },
  { name: 'sample', title: 'Sample', isNumber: true },
  { name: 'solved', title: 'Outcome', show: (row) => <Verdict solved={row.solved} /> },
  { name: 'score', title: 'Score', isNumber: true, show: (row) => decimal(row.score) },
  { name: 'cost', title: 'Cost', isNumber: true, show: (row) => dollars(row.cost) },
];

/** `link` leads to the query that returns all of the attempts. */
export const Attempts = ({ of, link }: { of: FirstRows<ListedAttempt>; link: string }): JSX.Element => (
  <Section title="Attempts" aside={<Extent of={of} noun="attempt" link={link} />}>
    {of.total ? (
      <Table label="Attempts" columns={COLUMNS} rows={of.items} />
    ) : (
      <p class="muted">There are no attempts yet.</p>
    )}
  </Section>
);
