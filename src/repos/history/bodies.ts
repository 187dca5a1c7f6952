// Finds a function in the revision before, even if it has moved or has another name.
import { posix } from 'node:path';
import { hashBytes } from '../../core/hash.js';
import { PromiseCache } from '../../core/promise-cache.js';
import { type FunctionRef, isOverload } from '../../python/definitions.js';
import { decodeSource } from '../../python/encoding.js';
import { parsed } from '../../python/functions.js';
import { bodyForm, parameterForms } from '../../python/normal-form.js';
import { child, dottedName } from '../../python/syntax.js';
import type { Changes, Past } from './past.js';

/** A body whose normal form is shorter could be the same as another function's by chance. It is about three lines. */
const DISTINCTIVE_LENGTH = 300;

export interface Body extends FunctionRef {
  /** The qualname, with what tells it apart from its namesakes, such as a property's setter. */
  role: string;
  hash: string;
  parameters: string;
  isDistinctive: boolean;
}

/** A function in one version of one file. */
export interface Sighting extends Body {
  path: string;
  file: string;
}

export async function bodiesIn(source: Buffer): Promise<Body[]> {
  const { module, definitions } = await parsed(decodeSource(source));
  return definitions.map((definition) => {
    const { qualname, ordinal, node, decorators } = definition;
    const form = bodyForm(module, node);
    const accessors = decorators.flatMap(
      (one) => /\.(setter|deleter)$/.exec(dottedName(child(one, 0)))?.[1] ?? [],
    );
    return {
      // A copy, because a slice of the file's text would keep all of that text in memory.
      qualname: Buffer.from(qualname).toString(),
      ordinal,
      role: Buffer.from([qualname, isOverload(definition), ...accessors].join()).toString(),
      hash: hashBytes(form),
      parameters: hashBytes(parameterForms(module, node).join()),
      isDistinctive: form.length >= DISTINCTIVE_LENGTH,
    };
  });
}

/** A file that the comparison needs is not there. */
export class Unreadable extends Error {}

/** Where a function was in the revision before. It is `same` if the body was the same, and else perhaps `earlier`. */
export interface Found {
  same?: Sighting | undefined;
  earlier?: Sighting | undefined;
}

const nameOf = ({ qualname }: Body): string => qualname.slice(qualname.lastIndexOf('.') + 1);

/** Of several namesakes, such as the branches of an `if`, the one at the same position. */
const closest = (one: Body, others: Sighting[]): Sighting | undefined =>
  others.find(({ ordinal }) => ordinal === one.ordinal) ?? others.at(-1);

export class Finder {
  private readonly bodies = new PromiseCache<Body[]>(20_000);

  constructor(private readonly past: Past) {}

  async in(path: string, file: string | undefined): Promise<Sighting[]> {
    if (file === undefined) return [];
    return (await this.bodiesOf(file)).map((body) => ({ ...body, path, file }));
  }

  private bodiesOf(file: string): Promise<Body[]> {
    return this.bodies.run(file, async () => {
      const source = await this.past.read(file);
      if (!source) throw new Unreadable();
      return bodiesIn(source);
    });
  }

  /** The functions that left their file, or that changed. */
  private async leftIn(changes: Changes): Promise<(Sighting & { isGone: boolean })[]> {
    const left = [];
    for (const [path, { before, after }] of changes) {
      const now = before ? await this.in(path, after) : [];
      const [roles, kept] = [
        new Set(now.map(({ role }) => role)),
        new Set(now.map(({ role, hash }) => role + hash)),
      ];
      for (const old of await this.in(path, before))
        if (!kept.has(old.role + old.hash)) left.push({ ...old, isGone: !roles.has(old.role) });
    }
    return left;
  }

  private async copyOf(one: Body, parent: string): Promise<Sighting | undefined> {
    for (const [path, file] of (await this.past.files(parent)) ?? []) {
      const body = (await this.bodiesOf(file)).find(({ hash }) => hash === one.hash);
      if (body) return { ...body, path, file };
    }
    return undefined;
  }

  /** Returns a function that looks for a function of a changed file. Each search reads only the files that it needs. */
  before(parent: string, changes: Changes): (one: Sighting) => Promise<Found> {
    const files = new PromiseCache<Sighting[]>();
    let left: ReturnType<Finder['leftIn']> | undefined;
    return async (one) => {
      const inFile = await files.run(one.path, () => this.in(one.path, changes.get(one.path)?.before));
      const namesakes = inFile.filter(({ role }) => role === one.role);
      const unchanged = closest(
        one,
        namesakes.filter(({ hash }) => hash === one.hash),
      );
      if (unchanged) return { same: unchanged };
      const earlier = closest(one, namesakes);
      if (earlier && !one.isDistinctive) return { earlier };
      left ??= this.leftIn(changes);
      const others = await left;
      const moved = others.filter(({ hash, isGone }) => hash === one.hash && (isGone || one.isDistinctive));
      const same =
        moved.find(({ role }) => role === one.role) ??
        moved.find((old) => nameOf(old) === nameOf(one)) ??
        moved[0];
      if (same || earlier) return { same, earlier };
      const copied = one.isDistinctive ? await this.copyOf(one, parent) : undefined;
      const gone = others.filter(({ role, isGone }) => isGone && role === one.role);
      const alike = gone.filter(({ path }) => posix.basename(path) === posix.basename(one.path));
      return { same: copied, earlier: closest(one, alike) ?? (gone.length === 1 ? gone[0] : undefined) };
    };
  }
}
