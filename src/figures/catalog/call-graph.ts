import { isReason } from '../../stats/reason.js';
import { type CallGraph, readCallGraph } from '../../study/call-graph/graph.js';
import { captionOf } from '../call-graph/caption.js';
import { callGraphChart } from '../call-graph/chart.js';
import { type Layout, layOut } from '../call-graph/layout.js';
import { networkOf } from '../call-graph/network.js';
import { isNarrow } from '../charts/frame.js';
import type { Drawing, SetFigure } from '../figure.js';

/** The explorer needs the layout too, to know what is under the pointer. */
export function drawCallGraph(graph: CallGraph, width: number): { drawing: Drawing; layout: Layout } {
  const layout = layOut(networkOf(graph, isNarrow(width) ? 13 : 30), width);
  const { notices } = graph;
  return { layout, drawing: { spec: callGraphChart(graph, layout), caption: captionOf(graph, layout), notices } };
}

export const callGraph: SetFigure = {
  name: 'call-graph',
  title: "A repository's call graph",
  takes: ['repo', 'module', 'colour', 'problem', 'metric'],
  canShowRates: true,
  async drawSet(index, width, options) {
    const graph = await readCallGraph(index, options);
    return isReason(graph) ? graph : drawCallGraph(graph, width).drawing;
  },
};
