// One repository's call graph, for other tools.
import { DirectedGraph } from 'graphology';
import { omit, pick } from '../core/collections.js';
import { BreakpointError, InputError } from '../core/errors.js';
import { sqlName } from '../db/connection.js';
import { ownColumnsOf, rowsOf, withIndex } from '../db/read.js';
import { SCORE_COLUMNS } from '../difficulty/prior.js';
import { analyzeMissing } from '../pipeline/analyze/analyze.js';
import { openStage, type StageOptions } from '../pipeline/stage.js';
import { namedRepos } from '../repos/catalog.js';
import { FUNCTION_COLUMNS } from '../schema/analysis.js';
import { type GraphColumns, toGraphml } from './graphml.js';

export interface GraphOptions extends StageOptions {
  repo: string;
  /** `graphology` is the JSON that graphology's `Graph.from` reads. Default: `graphml`. */
  format?: 'graphml' | 'graphology' | undefined;
  /** Also include calls that were seen only while tracing the tests. The metrics still come from the static graph. */
  observed?: boolean | undefined;
}

export interface GraphResult {
  text: string;
  nodes: number;
  edges: number;
}

const COLUMNS: GraphColumns = {
  node: {
    ...omit(FUNCTION_COLUMNS, 'function_id'),
    ...pick(SCORE_COLUMNS, 'difficulty', 'local_difficulty', 'system_difficulty'),
  },
  edge: { resolution: ['VARCHAR'], is_static: ['BOOLEAN'], is_observed: ['BOOLEAN'] },
};

const listed = (columns: object): string => Object.keys(columns).map(sqlName).join(', ');

export async function callGraph(options: GraphOptions): Promise<GraphResult> {
  const { repo, format = 'graphml', observed = false } = options;
  if (format !== 'graphml' && format !== 'graphology') {
    throw new InputError(`There is no graph format "${format}". Use graphml or graphology.`);
  }
  const stage = openStage(options);
  const [failure] = await analyzeMissing(stage, namedRepos(stage.workspace, [repo]));
  if (failure) throw new (failure.is_bad_input ? InputError : BreakpointError)(failure.message);

  const graph = new DirectedGraph({ allowSelfLoops: false });
  graph.setAttribute('name', repo);
  const columns = await withIndex(stage.workspace, async (index): Promise<GraphColumns> => {
    const own = (await ownColumnsOf(index, 'functions')).map(({ name, type }) => [name, [type]]);
    const node = { ...COLUMNS.node, ...Object.fromEntries(own) };
    const functions = await rowsOf<{ function_id: string }>(
      index,
      `SELECT function_id, ${listed(node)} FROM functions WHERE repo = $repo ORDER BY path, start_line`,
      { repo },
    );
    for (const { function_id, ...attributes } of functions) graph.addNode(function_id, attributes);
    const calls = await rowsOf<{ caller_id: string; callee_id: string }>(
      index,
      `SELECT caller_id, callee_id, ${listed(COLUMNS.edge)} FROM calls
       WHERE repo = $repo AND (is_static OR $observed) AND caller_id <> callee_id ORDER BY caller_id, callee_id`,
      { repo, observed },
    );
    for (const { caller_id, callee_id, ...attributes } of calls) {
      graph.addEdgeWithKey(`${caller_id}-${callee_id}`, caller_id, callee_id, attributes);
    }
    return { ...COLUMNS, node };
  });
  const text =
    format === 'graphml' ? toGraphml(graph.export(), columns) : `${JSON.stringify(graph.export())}\n`;
  return { text, nodes: graph.order, edges: graph.size };
}
