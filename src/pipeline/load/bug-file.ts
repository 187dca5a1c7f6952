// Reads a TOML file of written bugs and hidden tests.
import { existsSync } from 'node:fs';
import { dirname, posix, resolve } from 'node:path';
import { z } from 'zod';
import { InputError } from '../../core/errors.js';
import { packagePath } from '../../core/package.js';
import { readToml, withPlainKeys } from '../../core/toml.js';
import type { Writing } from '../../corruptions/written.js';
import { isRemote } from '../../repos/sources/fetch.js';

const text = z.string().trim().min(1, 'it is empty');
const pathIn = (given: string): string => posix.normalize(given.replaceAll('\\', '/')).replace(/\/$/, '');

const bugSchema = z.strictObject({
  name: text,
  invariant: text.optional(),
  path: text.transform(pathIn),
  function: text,
  code: z.string().optional(),
  old: z.string().min(1, 'it is empty').optional(),
  new: z.string().optional(),
});

const fileSchema = z.strictObject({
  source: text.optional(),
  repo: text.optional(),
  hidden_tests: z.union([text.transform((one) => [one]), z.array(text)]).default([]),
  bug: z.array(z.unknown()).min(1, 'give each bug a [[bug]] table'),
});

export interface WrittenBug {
  name: string;
  invariant: string | null;
  path: string;
  /** A qualified name, with `#2` for the second definition of that name. */
  function: string;
  writing: Writing;
}

export interface BugFile {
  /** As for `add`. */
  source: string | undefined;
  repo: string | undefined;
  hiddenTests: string[];
  bugs: WrittenBug[];
}

const SYNONYMS = {
  bugs: 'bug',
  file: 'path',
  hidden: 'hidden_tests',
  qualname: 'function',
  repository: 'repo',
};

function checked<Schema extends z.ZodObject>(schema: Schema, table: unknown, where: string): z.infer<Schema> {
  const parsed = schema.safeParse(withPlainKeys(table, where, SYNONYMS));
  if (parsed.success) return parsed.data;
  const faults = parsed.error.issues.map((issue) => [...issue.path, issue.message].join(': ')).join('; ');
  throw new InputError(`${where}: ${faults}. The keys are ${Object.keys(schema.shape).join(', ')}.`);
}

function toBug(table: unknown, where: string): WrittenBug {
  const { code, old, new: next, invariant = null, ...bug } = checked(bugSchema, table, where);
  if (code !== undefined && (old ?? next) === undefined) return { ...bug, invariant, writing: { code } };
  if (code === undefined && old !== undefined && next !== undefined)
    return { ...bug, invariant, writing: { old, new: next } };
  throw new InputError(`${where}: give either code (the whole function), or both old and new.`);
}

/** `given` is a path, or `invariants` for the example that comes with the package. */
export function readBugFile(given: string): BugFile {
  const file = given === 'invariants' ? packagePath('data', 'invariants.toml') : given;
  const { source, repo, hidden_tests, bug } = checked(fileSchema, readToml(file), file);
  if ((source ?? repo) === undefined)
    throw new InputError(
      `${file} names no repository. Give source = "FOLDER", or repo = "NAME" for one that is already added.`,
    );
  const bugs = bug.map((table, at) => toBug(table, `${file}, [[bug]] number ${at + 1}`));
  const twice = bugs.find(({ name }, at) => bugs.findIndex((other) => other.name === name) < at);
  if (twice) throw new InputError(`${file} has two bugs named "${twice.name}". Rename one.`);
  const local = (path: string): string => {
    const full = resolve(dirname(file), path.replaceAll('\\', '/'));
    return [full, full.normalize('NFC'), full.normalize('NFD')].find((form) => existsSync(form)) ?? full;
  };
  return {
    source: source === undefined || isRemote(source) ? source : local(source),
    repo,
    hiddenTests: [...new Set(hidden_tests.map((pattern) => pattern.replace(/^[^:]+/, pathIn)))].sort(),
    bugs,
  };
}
