// Says what is missing in a region. The text stays short for a region of any size.
import { groupBy } from '../core/collections.js';
import { counted } from '../core/wording.js';
import type { Mode } from '../schema/agent.js';
import type { Target } from '../schema/fields.js';
import type { Problem } from '../schema/subjects.js';
import { labelOf } from './label.js';
import { fill, REGION_PROMPTS } from './prompts.js';

const MOST = { names: 30, files: 40 };

/** A line for each file, with names while there are few. If there are many files, those that miss most are listed. */
function listOf(targets: Target[]): string {
  const files = [...groupBy(targets, ({ path }) => path)].sort(
    ([path, inFile], [other, inOther]) => inOther.length - inFile.length || (path < other ? -1 : 1),
  );
  const lines = files.slice(0, MOST.files).map(([path, inFile]) => {
    const names = inFile.map((target) => `\`${labelOf(target)}\``).sort();
    return `- ${path}: ${targets.length <= MOST.names ? names.join(', ') : counted(inFile.length, 'function')}`;
  });
  const rest = files.slice(MOST.files).flatMap(([, inFile]) => inFile);
  if (rest.length > 0)
    lines.push(
      `- and ${counted(rest.length, 'function')} in ${counted(files.length - MOST.files, 'other file')}`,
    );
  return lines.join('\n');
}

/** `targeted` is the same as `remove`. `discovery` says that bodies are missing, but not where or how many. */
export function describeRegion(
  problem: Pick<Problem, 'targets' | 'parts' | 'dropped' | 'placeholder'>,
  mode: Mode,
): string[] {
  const { targets, parts, placeholder = 'pass' } = problem;
  const dropped = problem.dropped?.length ? [REGION_PROMPTS.dropped] : [];
  if (mode === 'discovery') return [fill(REGION_PROMPTS.unnamed, { placeholder }), ...dropped];
  const atImport = targets.filter((_, at) => parts[at]?.at_import);
  return [
    fill(REGION_PROMPTS.named, {
      placeholder,
      functions: counted(targets.length, 'function'),
      files: counted(new Set(targets.map(({ path }) => path)).size, 'file'),
    }),
    listOf(targets),
    ...dropped,
    ...(atImport.length ? [REGION_PROMPTS.atImport, listOf(atImport)] : []),
    REGION_PROMPTS.scope,
  ];
}
