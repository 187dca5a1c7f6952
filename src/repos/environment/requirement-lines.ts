// Reads single requirements, such as `httpx[http2]>=0.28; os_name == "posix"`, and the files that list them.
import { posix } from 'node:path';
import { normalName } from '../sources/package-name.js';
import type { ProjectFiles } from './pyproject.js';

const REQUIREMENT = /^[a-z0-9][\w.-]*\s*(\[[^\]]*\])?\s*($|[<>=!~;@(])/i;
const OWN_EXTRAS = /^(?:(?:-e|--editable)[\s=]*)?["']?\.{1,2}\/?(\[[^\]]*\])/;

export const nameOf = (requirement: string): string => normalName(/^[\w.-]*/.exec(requirement)?.[0] ?? '');

export const extrasOf = (requirement: string): string[] =>
  (/^[\w.-]+\s*\[(.*?)\]/.exec(requirement)?.[1] ?? '').split(',').flatMap((extra) => extra.trim() || []);

/** A requirement for extras of the project itself, written as for pip: `.[test]`. */
export const ownExtras = (extras: string[]): string[] => (extras.length ? [`.[${extras.join(',')}]`] : []);

export const hasVersions = (requirement: string): boolean =>
  /^[^;@]*[<>=~]/.test(requirement) && !/^[^;]*@/.test(requirement);

export const withoutVersions = (requirement: string): string =>
  requirement.replace(/^([\w.-]+\s*(?:\[[^\]]*\])?)[^;]*/, '$1');

/** The requirement as a line of a constraints file, which may have no extras. */
export const asConstraint = (requirement: string): string =>
  requirement.replace(/^([\w.-]+)\s*\[.*?\]/, '$1');

/** The lines of a requirements file, with its includes. Options, hashes and the paths of other projects are dropped. */
export function requirementLines(
  files: ProjectFiles,
  text: string,
  folder = '.',
  seen = new Set<string>(),
): string[] {
  return text
    .replace(/\\\n/g, ' ')
    .split('\n')
    .map((line) =>
      line
        .replace(/(^|\s)#.*$|\s--hash.*$/, '')
        .replace(/\{(toxinidir|tox_root)\}(\/|\{\/\})?/, '')
        .replaceAll('{/}', '/')
        .trim(),
    )
    .flatMap((line) => {
      const extras = OWN_EXTRAS.exec(line)?.[1];
      if (extras) return [`.${extras}`];
      const included = /^(?:-r|--requirement)[\s=]*(\S+)/.exec(line)?.[1];
      if (!included) return REQUIREMENT.test(line) && !line.includes('{') ? [line] : [];
      const path = posix.join(folder, included);
      return seen.has(path)
        ? []
        : requirementLines(files, files.text(path), posix.dirname(path), seen.add(path));
    });
}
