import { pick } from '../../core/collections.js';
import { InputError } from '../../core/errors.js';
import { isReason } from '../../stats/reason.js';
import { type CallGraph, readCallGraph, SOLVE_RATE } from '../../study/call-graph/graph.js';
import { captionOf } from '../call-graph/caption.js';
import { callGraphChart } from '../call-graph/chart.js';
import { KEY_ROW, keyOf } from '../call-graph/key.js';
import { layOut } from '../call-graph/layout.js';
import { networkOf } from '../call-graph/network.js';
import type { Layout } from '../call-graph/places.js';
import { isNarrow } from '../charts/frame.js';
import type { SetFigure } from '../figure.js';
import type { DrawOptions } from '../options.js';
import { heightOf } from '../size.js';

const MIN_HEIGHT = 120;

/** `height` includes the key, whose number of rows is known only after a first layout. */
function fitted(graph: CallGraph, width: number, height: number | undefined): Layout {
  const network = networkOf(graph, isNarrow(width) ? 13 : 30);
  if (height === undefined) return layOut(network, width);
  for (let keyHeight = KEY_ROW; ; keyHeight += KEY_ROW) {
    if (height - keyHeight < MIN_HEIGHT)
      throw new InputError(`This call graph needs a --height of at least ${MIN_HEIGHT + keyHeight} points.`);
    const layout = layOut(network, width, height - keyHeight);
    // A key that needs fewer rows than it got leaves them empty.
    if (keyOf(graph, layout).height <= keyHeight) return layout;
  }
}

export const callGraph: SetFigure = {
  name: 'call-graph',
  title: "A repository's call graph",
  takes: ['repo', 'module', 'colour', 'problem', 'metric'],
  showsRates: ({ colour }) => colour === SOLVE_RATE,
  async drawSet(index, width, options: DrawOptions) {
    const graph = await readCallGraph(index, options);
    if (isReason(graph)) return graph;
    const layout = fitted(graph, width, heightOf(options));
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
