// The parts of the dataset card that only a bundle has.
import { fenced } from '../../core/markdown.js';
import { packageVersion } from '../../core/package.js';
import { counted, shellWord } from '../../core/wording.js';
import type { Stored } from '../../schema/subjects.js';
import { commandsToRun } from '../dataset-card.js';

function bibtexOf(title: string, year: string, hash: string): string {
  const key = `${title.replace(/[^A-Za-z0-9]/g, '') || 'problems'}${year}`;
  return `@misc{${key},
  title        = {${title.replace(/[\\{}~^]/g, ' ').replace(/[#$%&_]/g, '\\$&')}: code-repair problems},
  author       = {Anonymous},
  year         = {${year}},
  howpublished = {A dataset made with breakpoint-workbench ${packageVersion()}},
  note         = {SHA-256 content hash ${hash}}
}`;
}

export function bundleSections(
  title: string,
  sets: Stored<'set'>[],
  hash: string,
  results: number,
): { usage: string; ending: string } {
  const load = ['from datasets import load_dataset', '', 'problems = load_dataset("FOLDER")'];
  if (results > 0) load.push('results = load_dataset("FOLDER", "results")');
  return {
    usage: `${commandsToRun(sets.map(({ name }) => shellWord(name)))}
To read the problems and their features in Python:

${fenced(load.join('\n'), 'python')}
${results > 0 ? `\nThe results have ${counted(results, 'row')}, one for each attempt in each run. Runs with the same settings can share an \`attempt_id\`.\n` : ''}`,
    ending: `
## Content hash

\`bundle.json\` has the SHA-256 hash of every file, and the import checks them. This hash stands for all of them, apart from this card:

${fenced(hash)}

## Citation

${fenced(bibtexOf(title, sets[0]?.created_at.slice(0, 4) ?? '', hash), 'bibtex')}
`,
  };
}
