// Follows each function of a snapshot back through the revisions, until its body was different.
import { groupBy } from '../../core/collections.js';
import type { Tree } from '../tree.js';
import { type Body, bodiesIn, Finder, type Sighting, Unreadable } from './bodies.js';
import type { Past, Revision } from './past.js';

const UNCOMMITTED =
  'A function that differs from the last commit, or that git does not track, has no date. Commit it, add the folder again, and read the history again.';
const UNREADABLE =
  'Some old files could not be read, so some functions have no date. The cause is a partial clone, a damaged release, or more than 1 GB of releases.';

export interface FunctionPast extends Pick<Revision, 'changed_on' | 'first_released_on'> {
  path: string;
  body: Body;
  /** The version before the last change to the parameters, if the body was the same then, and the version before the body's. */
  earlier: Sighting[];
}

export interface Followed {
  functions: FunctionPast[];
  steps: number;
  notes: string[];
}

/** A function whose last change is not found yet, and where it is in the revision that it has reached. */
interface Open {
  result: FunctionPast;
  at: Sighting;
}

/** By path, so that a revision costs only as much as the files that it changes. */
type OpenByPath = Map<string, Open[]>;

class Follower {
  readonly notes = new Set<string>();
  readonly waiting = new Map<string, OpenByPath>();
  private readonly finder: Finder;

  constructor(private readonly past: Past) {
    this.finder = new Finder(past);
  }

  private handTo(revision: string, open: OpenByPath): void {
    const there = this.waiting.get(revision);
    if (open.size === 0) return;
    if (!there) return void this.waiting.set(revision, open);
    for (const [path, some] of open) there.set(path, [...(there.get(path) ?? []), ...some]);
  }

  /** Finds a file's functions in the revisions that the snapshot was taken from. */
  async start(functions: FunctionPast[]): Promise<void> {
    let rest = functions;
    for (const head of this.past.heads) {
      const files = await this.past.files(head);
      const open: Open[] = [];
      for (const [own, results] of groupBy(rest, ({ path }) => path)) {
        const path = this.past.prefix + own;
        const there = await this.finder.in(path, files?.get(path)).catch(this.unreadable);
        for (const result of results) {
          const same = there?.filter(
            ({ role, hash }) => role === result.body.role && hash === result.body.hash,
          );
          const at = same?.find(({ ordinal }) => ordinal === result.body.ordinal) ?? same?.[0];
          if (at) open.push({ result, at });
        }
      }
      this.handTo(
        head,
        groupBy(open, ({ at }) => at.path),
      );
      const found = new Set(open.map(({ result }) => result));
      rest = rest.filter((result) => !found.has(result));
    }
    if (rest.length > 0) this.notes.add(UNCOMMITTED);
  }

  readonly unreadable = (error: unknown): undefined => {
    if (!(error instanceof Unreadable)) throw error;
    this.notes.add(UNREADABLE);
  };

  /** Hands each function to the first parent that has the same body. The others changed in this revision. */
  async step({ id, parents, cut, changed_on, first_released_on }: Revision, all: OpenByPath): Promise<void> {
    if (cut) return void this.notes.add(cut);
    const versions = new Map<Open, Sighting | undefined>();
    let open = all;
    for (const parent of parents) {
      if (open.size === 0) break;
      const changes = await this.past.changes(id, parent);
      if (!changes) throw new Unreadable();
      const touched = [...changes.keys()].flatMap((path) => open.get(path) ?? []);
      for (const path of changes.keys()) open.delete(path);
      this.handTo(parent, open);
      const find = this.finder.before(parent, changes);
      const [kept, changed] = [[] as Open[], [] as Open[]];
      for (const one of touched) {
        const { result, at } = one;
        const { same, earlier } = await find(at);
        if (!same && !versions.get(one)) versions.set(one, earlier);
        if (same && same.parameters !== at.parameters && result.earlier.length === 0)
          result.earlier.push(same);
        if (same) kept.push({ result, at: same });
        else changed.push(one);
      }
      this.handTo(
        parent,
        groupBy(kept, ({ at }) => at.path),
      );
      open = groupBy(changed, ({ at }) => at.path);
    }
    for (const one of [...open.values()].flat()) {
      const earlier = versions.get(one);
      Object.assign(one.result, { changed_on, first_released_on });
      if (earlier) one.result.earlier.push(earlier);
    }
  }
}

export async function followFunctions(
  past: Past,
  tree: Tree,
  paths: string[],
  onStep: () => void,
): Promise<Followed> {
  const functions: FunctionPast[] = [];
  for (const path of paths)
    for (const body of await bodiesIn(tree.read(path)))
      functions.push({ path, body, changed_on: null, first_released_on: null, earlier: [] });
  const follower = new Follower(past);
  await follower.start(functions);
  let steps = 0;
  for (const revision of past.revisions) {
    const open = follower.waiting.get(revision.id);
    follower.waiting.delete(revision.id);
    if (open) await follower.step(revision, open).catch(follower.unreadable);
    steps += Number(open !== undefined);
    onStep();
  }
  return { functions, steps, notes: [...follower.notes] };
}
