// Reads repos.toml: a [[repo]] table for each repository, with the flags of `add` as its keys.
import { existsSync } from 'node:fs';
import { homedir } from 'node:os';
import { dirname, resolve } from 'node:path';
import { z } from 'zod';
import { InputError } from '../core/errors.js';
import { readToml, withPlainKeys } from '../core/toml.js';
import type { RepoRequest } from './request.js';
import { isRemote } from './sources/fetch.js';

const text = z.string().trim().min(1, 'it is empty');
const textList = z.union([text, z.array(text)]).transform((given) => [given].flat());
const entrySchema = z.strictObject({
  source: text,
  name: text.optional(),
  code_path: textList.optional(),
  // Without quotes, TOML reads 3.10 as the number 3.1.
  python: z.string({ error: 'write it in quotes, such as "3.10"' }).trim().optional(),
  install: text.optional(),
  test_command: text.optional(),
  include: textList.optional(),
  env: textList.optional(),
  baseline_runs: z.coerce.number().int().positive().optional(),
  test_timeout: z.coerce.number().positive().optional(),
  memory_mb: z.coerce.number().int().positive().optional(),
});

const SYNONYMS: Record<string, string> = {
  repos: 'repo',
  repository: 'repo',
  repositories: 'repo',
  url: 'source',
  path: 'source',
  code_paths: 'code_path',
};

function toRequest(entry: unknown, file: string, where: string): RepoRequest {
  const parsed = entrySchema.safeParse(
    typeof entry === 'string' ? { source: entry } : withPlainKeys(entry, where, SYNONYMS),
  );
  if (!parsed.success) {
    const faults = parsed.error.issues.map((issue) => [...issue.path, issue.message].join(': ')).join('; ');
    throw new InputError(
      `${where}: ${faults}. The keys are ${Object.keys(entrySchema.shape).join(', ')}. Nothing was added.`,
    );
  }
  const { source, code_path, ...keys } = parsed.data;
  const local = (path: string): string => {
    const full = resolve(dirname(file), path.replaceAll('\\', '/').replace(/^~(?=\/|$)/, homedir()));
    // macOS stores an accented letter in a file name as two characters. Other systems store it as one.
    return [full, full.normalize('NFC'), full.normalize('NFD')].find((form) => existsSync(form)) ?? full;
  };
  return {
    source: isRemote(source) ? source : local(source),
    name: keys.name,
    codePath: code_path,
    include: keys.include,
    env: keys.env,
    python: keys.python?.includes('/') ? local(keys.python) : keys.python,
    install: keys.install,
    testCommand: keys.test_command,
    baselineRuns: keys.baseline_runs,
    testTimeout: keys.test_timeout,
    memoryMb: keys.memory_mb,
  };
}

export function readRepoList(file: string): RepoRequest[] {
  const { repo = [], ...others } = withPlainKeys(readToml(file), file, SYNONYMS);
  const entries = [repo].flat();
  const [stray] = Object.keys(others);
  if (stray !== undefined || entries.length === 0) {
    const cause = stray === undefined ? 'lists no repositories' : `has the unknown key "${stray}"`;
    throw new InputError(`${file} ${cause}. Give each repository a [[repo]] table with source = "…".`);
  }
  return entries.map((entry, at) => toRequest(entry, file, `${file}, [[repo]] number ${at + 1}`));
}
