import { pick } from '../../core/collections.js';
import { isReason } from '../../stats/reason.js';
import { readCallGraph } from '../../study/call-graph/graph.js';
import { captionOf } from '../call-graph/caption.js';
import { callGraphChart } from '../call-graph/chart.js';
import { layOut } from '../call-graph/layout.js';
import { networkOf } from '../call-graph/network.js';
import { isNarrow } from '../charts/frame.js';
import type { SetFigure } from '../figure.js';

export const callGraph: SetFigure = {
  name: 'call-graph',
  title: "A repository's call graph",
  takes: ['repo', 'module', 'colour', 'problem', 'metric'],
  canShowRates: true,
  async drawSet(index, width, options) {
    const graph = await readCallGraph(index, options);
    if (isReason(graph)) return graph;
    const layout = layOut(networkOf(graph, isNarrow(width) ? 13 : 30), width);
    return {
      spec: callGraphChart(graph, layout),
      caption: captionOf(graph, layout),
      notices: graph.notices,
      graph: {
        ...layout,
        ...pick(graph, 'repo', 'module', 'size', 'colour'),
        isRate: graph.rate !== undefined,
      },
    };
  },
};
