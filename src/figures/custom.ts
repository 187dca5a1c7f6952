// A user's own query and Vega-Lite spec, in our theme.
import { mergeConfig } from 'vega';
import type { TopLevelSpec } from 'vega-lite';
import { isObject, mapValues } from '../core/collections.js';
import { InputError, messageOf } from '../core/errors.js';
import type { Table } from '../core/table.js';
import { readUserText } from '../core/text.js';
import { SCHEMA, type SpecPart } from './charts/frame.js';
import { THEME } from './theme.js';

const MAX_ROWS = 50_000;

export function readSpec(path: string): SpecPart {
  const text = readUserText(path);
  let spec: unknown;
  try {
    spec = JSON.parse(text);
  } catch (error) {
    throw new InputError(`${path} is not JSON: ${messageOf(error)}. Correct the file.`);
  }
  if (!isObject(spec))
    throw new InputError(`${path} is not a Vega-Lite spec. The file must contain one JSON object.`);
  return spec;
}

/**
 * Vega draws a misspelt field as "undefined" without a warning, so we check the names. We skip the check if the spec
 * has transforms or inline data, because these create their own fields.
 */
function checkFields(spec: SpecPart, { columns }: Table): void {
  const fields: string[] = [];
  let makesFields = false;
  JSON.stringify(spec, (key, value: unknown) => {
    makesFields ||= key === 'transform' || key === 'data';
    if (key === 'field' && typeof value === 'string') fields.push(value);
    return value;
  });
  const unknown = fields.find(
    (field) =>
      !columns.includes(field.replaceAll('\\', '')) && !columns.includes(field.split(/[.[]/)[0] ?? ''),
  );
  if (unknown !== undefined && !makesFields)
    throw new InputError(
      `The spec uses the field "${unknown}", but the query returns only these columns: ${columns.join(', ')}. Correct the spec or the query.`,
    );
}

export function customSpec({ data: _, ...spec }: SpecPart, table: Table, width: number): TopLevelSpec {
  if (table.rows.length === 0)
    throw new InputError(
      'The query returned no rows, so there is nothing to draw. Try it with "breakpoint sql".',
    );
  if (table.rows.length > MAX_ROWS)
    throw new InputError(
      `The query returned ${table.rows.length} rows, but a figure can use at most ${MAX_ROWS}. Aggregate the rows in SQL.`,
    );
  checkFields(spec, table);
  const values = table.rows.map((row) =>
    mapValues(row, (value) => (typeof value === 'bigint' ? Number(value) : value)),
  );
  const isSingle =
    ('mark' in spec || 'layer' in spec) &&
    !['row', 'column', 'facet'].some((channel) => channel in ((spec.encoding ?? {}) as SpecPart));
  const size =
    isSingle && !('width' in spec) ? { width, autosize: { type: 'fit-x', contains: 'padding' } } : {};
  const config = mergeConfig(
    THEME as never,
    { view: { continuousHeight: Math.round(90 + width / 5), step: 14 } } as never,
    // A long legend above the chart would be cut off at the figure's edge. On the right, the chart makes room for it.
    { legend: { orient: 'right' } } as never,
    (spec.config ?? {}) as never,
  );
  return { $schema: SCHEMA, ...size, ...spec, data: { values }, config } as unknown as TopLevelSpec;
}
