// A chart of a query's result. It draws the rows as they are, so any aggregation must be done in the query.
import type { JSX } from 'preact';
import { useMemo } from 'preact/hooks';
import type { TopLevelSpec } from 'vega-lite';
import { counted } from '../../../core/wording.js';
import { COLOURS } from '../../../figures/theme.js';
import { type Answer, CHART_ROWS, type Query, type ResultPage, type TableValue } from '../../api.js';
import { amend, type Params } from '../address.js';
import { number } from '../numbers.js';
import { useRequest } from '../server.js';
import { Chart, loadVega, PAGE_THEME } from './chart.js';
import { Choice } from './layout.js';
import { Alert, Loading, Note } from './notices.js';
import { isNumeric } from './result-table.js';

const MARKS = ['points', 'line', 'bars'];
const MOST_CATEGORIES = 100;
const FIELDS = ['x', 'y', 'colour'] as const;

export interface ResultProps {
  query: Query;
  result: ResultPage;
  params: Params;
}

type Field = ResultPage['columns'][number];
type Plan = { mark: string; fields: Field[] };

/**
 * Uses the columns chosen in the URL, if the result has them. By default, y is the last numeric column, and x is
 * another numeric column or else a text column.
 */
function planOf({ columns, total }: ResultPage, params: Params): Plan {
  const named = (name: string | undefined): Field | undefined =>
    columns.find((column) => column.name === name);
  const numbers = columns.filter(({ type }) => isNumeric(type));
  const label = columns.find(({ name, type }) => !isNumeric(type) && !name.endsWith('_id'));
  const y = named(params.y) ?? numbers.at(-1) ?? (columns.at(-1) as Field);
  const x = named(params.x) ?? numbers.find((column) => column !== y) ?? label ?? (columns[0] as Field);
  const colour = named(params.colour);
  const guess = isNumeric(x.type) || total > MOST_CATEGORIES ? 'points' : 'bars';
  return {
    mark: MARKS.find((mark) => mark === params.mark) ?? guess,
    fields: colour ? [x, y, colour] : [x, y],
  };
}

function specOf({ mark, fields }: Plan, rows: TableValue[][]): TopLevelSpec | string {
  const isScale = (at: number): boolean =>
    isNumeric(fields[at]?.type ?? '') && !(mark === 'bars' && at !== 1);
  const distinct = (at: number): string[] => [...new Set(rows.map((row) => String(row[at])))];
  const crowded = fields.find((_, at) => !isScale(at) && distinct(at).length > MOST_CATEGORIES);
  if (crowded)
    return `${crowded.name} has more than ${MOST_CATEGORIES} values. Group the values in the query, or choose another column.`;
  if (mark === 'bars' && new Set(rows.map(([x, , colour]) => JSON.stringify([x, colour]))).size < rows.length)
    return 'Several rows would share one bar. Group them in the query, choose a colour, or draw points.';
  // Vega reads dots and brackets in a field's name as a path, so the columns are given fixed names.
  const channels = fields.map(({ name, type }, at) => ({
    field: FIELDS[at] as string,
    title: name,
    ...(isScale(at)
      ? { type: 'quantitative' as const }
      : { type: 'nominal' as const, ...(!isNumeric(type) && { sort: null }) }),
  }));
  const [x, y, colour] = channels;
  // With many categories the theme's colours would repeat, so use a larger palette.
  const palette = !isScale(2) && distinct(2).length > COLOURS.length ? { scheme: 'tableau20' } : {};
  const marks = {
    points: { type: 'circle', size: 45, opacity: 0.7 },
    line: { type: 'line', point: true },
    bars: { type: 'bar' },
  };
  return {
    width: 'container',
    height: 420,
    config: { ...PAGE_THEME },
    data: { values: rows.map((row) => Object.fromEntries(row.map((cell, at) => [FIELDS[at], cell]))) },
    mark: marks[mark as keyof typeof marks],
    encoding: {
      x: {
        ...x,
        ...(isScale(0)
          ? { scale: { zero: false } }
          : { axis: { labelAngle: distinct(0).length > 6 ? -40 : 0 } }),
      },
      y: { ...y, ...(mark === 'bars' && { stack: null }) },
      ...(colour && { color: { ...colour, scale: palette } }),
      ...(colour && mark === 'bars' && { xOffset: colour }),
      tooltip: channels.map(({ field, title, type }) => ({ field, title, type })),
    },
  } as TopLevelSpec;
}

export function ResultChart({ query, result, params }: ResultProps): JSX.Element {
  void loadVega();
  const plan = planOf(result, params);
  const columns = plan.fields.map(({ name }) => name);
  const isSampled = result.total > CHART_ROWS;
  const { data, error, isLoading } = useRequest<Answer<TableValue[][]>>('sample', { ...query, columns });
  const drawable = useMemo(() => {
    if (!data || data.fault || isLoading) return undefined;
    // NaN and the infinities arrive as text, and cannot be placed on an axis.
    const isPlaced = (row: TableValue[]): boolean =>
      plan.fields.every(({ type }, at) => !isNumeric(type) || Number.isFinite(Number(row[at] ?? Number.NaN)));
    const rows = data.result.filter(isPlaced);
    const tooMany = `Lines and bars can show at most ${number(CHART_ROWS)} rows. Group the rows in the query, or draw points.`;
    return {
      spec: isSampled && plan.mark !== 'points' ? tooMany : specOf(plan, rows),
      unplaced: data.result.length - rows.length,
    };
  }, [data, isLoading, plan.mark]);
  const names = result.columns.map(({ name }) => name);
  const choose = (name: string) => (value: string | undefined) => amend({ [name]: value }, { minor: true });
  const fault = error ?? data?.fault?.message;
  return (
    <div class="card">
      <div class="controls">
        <Choice label="Draw" value={plan.mark} options={MARKS} onChange={choose('mark')} />
        <Choice label="Across" value={columns[0]} options={names} onChange={choose('x')} />
        <Choice label="Up" value={columns[1]} options={names} onChange={choose('y')} />
        <Choice label="Colour" value={columns[2]} options={names} none="none" onChange={choose('colour')} />
      </div>
      {fault ? <Alert>{fault}</Alert> : !drawable && <Loading />}
      {typeof drawable?.spec === 'string' && <Note>{drawable.spec}</Note>}
      {typeof drawable?.spec === 'object' && (
        <>
          <Chart label={`${columns[1]} against ${columns[0]}`} spec={drawable.spec} />
          <p class="caption">
            {isSampled && `A random sample of ${number(CHART_ROWS)} of ${counted(result.total, 'row')}. `}
            {drawable.unplaced > 0 && `${counted(drawable.unplaced, 'row')} without a number left out.`}
          </p>
        </>
      )}
    </div>
  );
}
