// Runs the pytest sessions of the search agent. The results are cached, because attempts at the same problem with
// different budgets would repeat the same sessions.
import { hashBytes, shortHash } from '../../core/hash.js';
import { PromiseCache } from '../../core/promise-cache.js';
import type { Route } from '../../pytest/routes.js';
import { type Screened, screenEdits } from '../../pytest/screen.js';
import { measureSpectrum, type SuiteCoverage } from '../../pytest/spectrum.js';
import type { PooledSuite } from '../../pytest/suite.js';
import type { TrialEdit } from './edits.js';

/** The maximum number of failing tests that each edit is tried on. */
const MOST_PROBES = 20;

const kept = new PromiseCache<unknown>(256);

function shared<T>(suite: PooledSuite, question: unknown, work: () => Promise<T>): Promise<T> {
  const { repo, tree, sandbox, workspace } = suite;
  const files = [...tree.edited].map(([path, content]) => [path, content && hashBytes(content)]);
  const key = shortHash('trial', [workspace.root, repo.environment_id, sandbox, files, question]);
  return kept.run(key, () => suite.compute(work)) as Promise<T>;
}

export const spectrumOf = (suite: PooledSuite, failing: number[]): Promise<SuiteCoverage | undefined> =>
  shared(suite, ['spectrum', failing], () => measureSpectrum(suite, failing));

/**
 * For each edit, returns the share of its probes that pass. The probes are the failing tests that run the edited
 * function. A share below one half counts as 0.
 */
export function tryEdits(
  suite: PooledSuite,
  { can_swap, lean }: SuiteCoverage,
  edits: TrialEdit[],
): Promise<number[]> {
  const probesOf = ({ suspect }: TrialEdit): number[] =>
    can_swap ? suspect.failing.slice(0, MOST_PROBES) : [];
  return shared(suite, ['edits', edits.map((edit) => [edit.key, probesOf(edit)])], async () => {
    const trials = edits.map((edit) => {
      const tests = probesOf(edit);
      const route: Route = tests.length > 0 ? { name: 'swap', tests, lean } : { name: 'import', lean };
      const { path, start_line: line } = edit.suspect;
      return {
        path,
        line,
        content: edit.mutant.content(),
        route,
        tests,
        maxFailing: (tests.length >> 1) + 1,
      };
    });
    const screened = await screenEdits(suite, trials);
    return trials.map(({ tests, maxFailing }, at) => {
      const { outcome, failing } = screened[at] as Screened;
      return outcome === 'completed' && failing.length < maxFailing
        ? 1 - failing.length / (tests.length || 1)
        : 0;
    });
  });
}
