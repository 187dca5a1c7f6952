// Hides the release notes from the agent of a reverted function.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { PromiseCache } from '../core/promise-cache.js';
import { runWholeSuite, type Suite } from '../pytest/suite.js';
import { listDistributions } from '../repos/environment/distributions.js';
import { sitePackagesOf } from '../repos/environment/environment.js';
import { withoutNotes, withoutReleaseNotes } from '../repos/release-notes.js';
import { writeAtomically } from '../store/atomic.js';

const TRIES = 2;

/** The project's installed metadata holds a copy of its README. Tests may read its headers, so it cannot be hidden. */
function cleanMetadata({ environment }: Suite): void {
  const site = sitePackagesOf(environment);
  const files = listDistributions(site).flatMap(({ isLocal, files }) => (isLocal ? files() : []));
  for (const file of files.filter((path) => path.endsWith('.dist-info/METADATA'))) {
    const content = readFileSync(join(site, file));
    const cleaned = withoutNotes(content);
    if (!cleaned.equals(content)) writeAtomically(join(site, file), cleaned);
  }
}

export function hideNotes<S extends Suite>(suite: S): S {
  cleanMetadata(suite);
  return { ...suite, tree: withoutReleaseNotes(suite.tree) };
}

const checked = new PromiseCache<boolean>(1000);

/** The notes are the same for every problem, so this runs the tests once for each repository. */
export function passesWithoutNotes(suite: Suite): Promise<boolean> {
  return checked.run(JSON.stringify([suite.environment.folder, suite.sandbox]), async () => {
    const { tree } = hideNotes(suite);
    if (tree.changesSince(suite.tree).length === 0) return true;
    for (let tried = 0; tried < TRIES; tried++)
      if ((await runWholeSuite(suite, tree)).failing.length === 0) return true;
    return false;
  });
}
