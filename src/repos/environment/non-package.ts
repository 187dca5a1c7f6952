// Reads the dependencies of a project that is not installed as a package, and so has no installed metadata.
import { type ProjectFiles, readPyproject, stringsIn, tableAt } from './pyproject.js';

/** Converts Poetry's `^1.2` and `~1.2` to pip's syntax. pip has no syntax for `||`, so that allows any version. */
export function pipRange(range: string): string {
  if (range.includes('|') || range.trim() === '*') return '';
  const [, sign, version] = /^\s*([\^~]?)\s*(\d[\w.*]*)\s*$/.exec(range) ?? [];
  if (!version) return range;
  if (!sign) return `==${version}`;
  const parts = version.split('.').map((part) => Number.parseInt(part, 10));
  const firstNonZero = parts.findIndex((part) => part > 0);
  const rising =
    sign === '~' ? Math.min(1, parts.length - 1) : firstNonZero < 0 ? parts.length - 1 : firstNonZero;
  return `>=${version},<${[...parts.slice(0, rising), (parts[rising] ?? 0) + 1].join('.')}`;
}

export function poetryRequirements(dependencies: Record<string, unknown>): string[] {
  return Object.entries(dependencies).flatMap(([name, given]) => {
    const detail = typeof given === 'string' ? { version: given } : tableAt(given);
    // Skip a dependency that comes from a path or a URL. A package with that name on the index may be someone else's.
    if (name === 'python' || ['optional', 'path', 'git', 'url'].some((key) => key in detail && detail[key]))
      return [];
    const extras = 'extras' in detail ? `[${stringsIn(detail.extras).join(',')}]` : '';
    return `${name}${extras}${pipRange(typeof detail.version === 'string' ? detail.version : '*')}`;
  });
}

export function declaredDependencies(tree: ProjectFiles): string[] {
  const pyproject = readPyproject(tree);
  return [
    ...stringsIn(tableAt(pyproject, 'project').dependencies),
    ...poetryRequirements(tableAt(pyproject, 'tool', 'poetry', 'dependencies')),
  ];
}
