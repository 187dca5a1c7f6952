// The two results of `stats` that need no attempts.
import type { Notice } from '../notices.js';
import { type Balance, balanceOf } from './balance.js';
import { type Corpus, corpusMetrics } from './corpus.js';
import { corpusCorrelations, type ScopedCorrelation } from './correlations.js';
import { type DistributionRow, distributionsOf } from './distributions.js';
import { type DesignCell, designOf } from './sets.js';

interface About extends Pick<Corpus, 'unit' | 'size' | 'repos'> {
  /** Null for the whole workspace. */
  set: string | null;
  notices: Notice[];
}

export interface Description extends About {
  kind: 'description';
  distributions: DistributionRow[];
  /** The grid that the set was drawn on. `--where` does not change it. */
  design: { columns: string[]; cells: DesignCell[] } | null;
  /** Only for a split. */
  balance: Balance | null;
}

export interface MetricCorrelations extends About {
  kind: 'metric_correlations';
  rows: ScopedCorrelation[];
}

const aboutOf = ({ unit, size, repos, set, notices }: Corpus): About => ({
  set: set?.name ?? null,
  unit,
  size,
  repos,
  notices,
});

export async function descriptionOf(corpus: Corpus, names?: readonly string[]): Promise<Description> {
  const { set } = corpus;
  const metrics = await corpusMetrics(corpus, names, '--describe');
  const cells = set ? await designOf(corpus.index, set) : [];
  return {
    kind: 'description',
    ...aboutOf(corpus),
    distributions: await distributionsOf(corpus, metrics),
    design: set && cells.length > 0 ? { columns: set.stratify, cells } : null,
    balance: set?.sides.length === 2 ? await balanceOf(corpus, set, metrics, cells) : null,
  };
}

export async function metricCorrelationsOf(
  corpus: Corpus,
  names: readonly string[] | undefined,
): Promise<MetricCorrelations> {
  const rows = await corpusCorrelations(corpus, await corpusMetrics(corpus, names, '--correlate'));
  return { kind: 'metric_correlations', ...aboutOf(corpus), rows };
}
