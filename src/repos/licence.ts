// Reads the licence that a repository declares. We never guess the licence from the text of a licence file.
import { readPyproject, stringsIn, tableAt } from './environment/pyproject.js';
import { parseIni } from './ini.js';
import type { Tree } from './tree.js';

export interface Licence {
  /** The licence's name in the project's metadata. */
  declared: string | null;
  files: string[];
}

const isName = (text: unknown): text is string =>
  typeof text === 'string' &&
  /^[^\n]{2,80}$/.test(text.trim()) &&
  !/^(unknown|licen[cs]e(\.\w+)?)$|^copyright/i.test(text.trim());

export function licenceOf(tree: Tree): Licence {
  const pyproject = readPyproject(tree);
  const project = tableAt(pyproject, 'project');
  const [metadata, setup] = [tree.text('PKG-INFO').split('\n\n')[0] ?? '', tree.text('setup.py')];
  const config = parseIni(tree.text('setup.cfg')).metadata ?? {};
  const listed = [metadata, ...stringsIn(project.classifiers), config.classifiers, setup].join('\n');
  const classifiers = [...listed.matchAll(/License :: (?:OSI Approved :: )?([^\n'"]+)/g)].map(([, name]) =>
    name?.trim(),
  );
  const declared = [
    /^License-Expression: (.+)$/m.exec(metadata)?.[1],
    project.license,
    tableAt(project, 'license').text,
    tableAt(pyproject, 'tool', 'poetry').license,
    config.license,
    /^License: (.+)(?:\n(?! )|$)/m.exec(metadata)?.[1],
    /\blicense\s*=\s*['"]([^'"]+)['"]/.exec(setup)?.[1],
    [...new Set(classifiers)].join(' or '),
  ].find(isName);
  return {
    declared: declared?.trim() ?? null,
    files: tree
      .files()
      .filter((path) => /^(licen[cs]es?|copying|unlicense|notice)([./-][^/]*)?$/i.test(path)),
  };
}
