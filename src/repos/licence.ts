// What a repository says of its own licence. Nothing is inferred from the text of one.
import { readPyproject, stringsIn, tableAt } from './environment/pyproject.js';
import { parseIni } from './ini.js';
import type { Tree } from './tree.js';

export interface Licence {
  /** As its metadata names it. */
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
