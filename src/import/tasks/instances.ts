// SWE-bench's and SWE-smith's instances.
import { z } from 'zod';
import { isObject } from '../../core/collections.js';
import { compareText } from '../../core/hash.js';
import { snakeCase } from '../../core/snake-case.js';
import { faultIn } from '../files/fault.js';
import { checked, optional } from '../files/fields.js';
import type { InputFile } from '../files/input-file.js';
import type { JsonRecord } from '../files/json.js';
import { SWE_ID } from '../results/names.js';
import { type FileChange, readPatch } from './patch.js';

export interface Instance {
  id: string;
  method: 'swe-bench' | 'swe-smith';
  /** owner/name on GitHub, or the name that our export gave. */
  repo: string;
  commit: string | null;
  /** In milliseconds. */
  created: number | null;
  /** The patch, which applies to the code at `commit`. */
  changes: FileChange[];
  /** Null where the file does not say. */
  failingTests: string[] | null;
  statement: string | null;
  testChanges: FileChange[] | null;
}

/** What decides whether two files hold the same set. A set can gain its statements and test patches later. */
export const identityOf = ({ statement: _, testChanges: __, ...identity }: Instance): object => identity;

const QUOTED = /'((?:[^'\\]|\\.)*)'|"((?:[^"\\]|\\.)*)"/g;

/** pandas writes a list to CSV as Python prints it: ['a', 'b'], or ['a' 'b'] if it is an array. */
function pythonList(text: string): string[] | undefined {
  if (!/^\[[\s,]*\]$/.test(text.replace(QUOTED, ''))) return undefined;
  return [...text.matchAll(QUOTED)].map(([, single, double]) =>
    (single ?? double ?? '').replace(/\\(['"\\])/g, '$1'),
  );
}

function parsedIfText(value: unknown): unknown {
  if (typeof value !== 'string') return value;
  try {
    return JSON.parse(value);
  } catch {
    return pythonList(value) ?? value;
  }
}

/** pandas writes a time as milliseconds, and DuckDB writes it without a time zone. */
function timeOf(value: string | number): number {
  if (typeof value === 'number') return value < 1e11 ? value * 1000 : value;
  if (/^\d{9,}$/.test(value)) return timeOf(Number(value));
  const iso = value
    .trim()
    .replace(' ', 'T')
    .replace(/(:\d\d(\.\d+)?[+-]\d\d)$/, '$1:00');
  return /^\d{4}-\d\d-\d\d/.test(iso) ? Date.parse(/T[\d:.]+$/.test(iso) ? `${iso}Z` : iso) : Number.NaN;
}

const name = z
  .string()
  .trim()
  .min(1)
  .max(500)
  .regex(/^\P{Cc}*$/u, 'it is not one line');

const instance = z.object({
  instance_id: name,
  repo: optional(name),
  base_commit: optional(z.string().trim()),
  created_at: optional(
    z.union([z.string(), z.number()]).transform(timeOf).pipe(z.number('it is not a date')),
  ),
  patch: z.string(),
  // SWE-bench's published files hold the list as text.
  fail_to_pass: optional(z.preprocess(parsedIfText, z.array(z.string()))),
  image_name: optional(z.string()),
  test_patch: optional(z.string()),
  problem_statement: optional(z.string()),
});

export const READ_FIELDS = Object.keys(instance.shape);

const withPlainKeys = ({ value, line }: JsonRecord): JsonRecord => ({
  line,
  value: isObject(value)
    ? Object.fromEntries(
        Object.entries(value).map(([key, part]) => [
          snakeCase(key),
          part === '' && key !== 'patch' ? null : part,
        ]),
      )
    : value,
});

/** A record with a patch and a verdict is an agent's result, not an instance. */
export function isInstance(entry: JsonRecord | undefined): boolean {
  const value = entry && withPlainKeys(entry).value;
  return (
    isObject(value) &&
    'instance_id' in value &&
    'patch' in value &&
    !('resolved' in value || 'solved' in value)
  );
}

function readInstance(file: string, entry: JsonRecord): Instance {
  const row = checked(file, withPlainKeys(entry), instance);
  const place = `${file}, line ${entry.line}`;
  const [, owner, project, commit] = SWE_ID.exec(row.instance_id) ?? [];
  // In SWE-smith, "repo" and "base_commit" refer to a mirror. The instance id names the original repository.
  const isMirror = commit !== undefined && (row.repo === null || row.repo.includes('__'));
  const repo = isMirror || row.repo === null ? owner && `${owner}/${project}` : row.repo;
  if (!repo) throw faultIn(place, `${row.instance_id} has no "repo". Add it.`);
  const isSmith =
    commit !== undefined || (/swesmith|breakpoint/.test(row.image_name ?? '') && row.test_patch === null);
  const changesIn = (field: string, text: string): FileChange[] =>
    readPatch(text, (cause) => faultIn(place, `the ${field} of ${row.instance_id} ${cause}`));
  return {
    id: row.instance_id,
    method: isSmith ? 'swe-smith' : 'swe-bench',
    repo,
    commit: isMirror ? commit : row.base_commit,
    created: row.created_at,
    changes: changesIn('patch', row.patch),
    failingTests: row.fail_to_pass,
    statement: row.problem_statement?.replaceAll('\r\n', '\n').trim() || null,
    testChanges: row.test_patch?.trim() ? changesIn('test_patch', row.test_patch) : null,
  };
}

/** The id of a record that `readInstances` has accepted. */
export const idOf = (entry: JsonRecord): string =>
  name.parse((withPlainKeys(entry).value as { instance_id: unknown }).instance_id);

/** Sorted by id. */
export function readInstances({ path, entries }: Pick<InputFile, 'path' | 'entries'>): Instance[] {
  const instances = new Map<string, { instance: Instance; line: number }>();
  for (const entry of entries) {
    const instance = readInstance(path, entry);
    const earlier = instances.get(instance.id);
    if (earlier && JSON.stringify(earlier.instance) !== JSON.stringify(instance))
      throw faultIn(
        `${path}, line ${entry.line}`,
        `${instance.id} is also the id of a different task on line ${earlier.line}. Keep only one of them.`,
      );
    instances.set(instance.id, { instance, line: entry.line });
  }
  return [...instances.values()].map(({ instance }) => instance).sort((a, b) => compareText(a.id, b.id));
}
