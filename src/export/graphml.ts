// GraphML, as networkx, Gephi, yEd and Cytoscape read it.
import type { SerializedGraph } from 'graphology-types';
import type { Columns, SqlType } from '../core/columns.js';

const TYPES: Partial<Record<SqlType, string>> = {
  INTEGER: 'int',
  BIGINT: 'long',
  DOUBLE: 'double',
  BOOLEAN: 'boolean',
};

/** XML cannot hold most control characters even as references, so those become U+FFFD. */
function escaped(value: unknown): string {
  return String(value).replace(/[<>&"\p{Cc}]/gu, (char) =>
    /[<>&"\t\n\r]/.test(char) ? `&#${char.charCodeAt(0)};` : '\ufffd',
  );
}

export type GraphColumns = Record<'node' | 'edge', Columns>;

export function toGraphml({ attributes, nodes, edges }: SerializedGraph, columns: GraphColumns): string {
  const keys = (['node', 'edge'] as const).flatMap((owner) =>
    Object.entries(columns[owner]).map(
      ([name, [type]]) =>
        `  <key id="${owner}_${name}" for="${owner}" attr.name="${name}" attr.type="${TYPES[type] ?? 'string'}"/>`,
    ),
  );
  const data = (owner: keyof GraphColumns, values: Record<string, unknown> = {}): string =>
    Object.keys(columns[owner])
      .filter((name) => (values[name] ?? null) !== null)
      .map((name) => `<data key="${owner}_${name}">${escaped(values[name])}</data>`)
      .join('');
  return [
    '<?xml version="1.0" encoding="UTF-8"?>',
    '<graphml xmlns="http://graphml.graphdrawing.org/xmlns">',
    ...keys,
    `  <graph id="${escaped(attributes.name)}" edgedefault="directed">`,
    ...nodes.map((node) => `    <node id="${node.key}">${data('node', node.attributes)}</node>`),
    ...edges.map(
      (edge) =>
        `    <edge source="${edge.source}" target="${edge.target}">${data('edge', edge.attributes)}</edge>`,
    ),
    '  </graph>',
    '</graphml>',
    '',
  ].join('\n');
}
