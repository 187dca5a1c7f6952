// Writes the brief for a model that writes a bug. It shows the function, the rules, and the tests that run the
// function.
import { labelOf } from '../../agents/label.js';
import { fill, PROMPTS } from '../../agents/prompts.js';
import { fenced } from '../../core/markdown.js';
import { withoutCase } from '../../grading/shown.js';
import { readFunction } from '../../python/functions.js';
import { keyOf, TestFunctions } from '../test-functions.js';
import type { BugEpisode } from './episode.js';
import { BUG_PROMPTS } from './prompts.js';

const LISTED_TESTS = 30;
const QUOTED_TESTS = 6;
const QUOTED_CHARACTERS = 2500;

async function describeTests({ suite }: BugEpisode, covering: number[]): Promise<string[]> {
  const byName = new Map(covering.map((test) => [withoutCase(suite.baseline.tests[test]?.id ?? ''), test]));
  const names = [...byName.keys()];
  const more = names.length > LISTED_TESTS ? [`- and ${names.length - LISTED_TESTS} more`] : [];
  const list = [
    fill(BUG_PROMPTS.covering, { count: covering.length }),
    ...names.slice(0, LISTED_TESTS).map((name) => `- ${name}`),
    ...more,
  ];
  const index = new TestFunctions(suite);
  const quoted = new Map<string, string>();
  // Neighbouring tests in a file are often similar, so we quote tests from across the whole list.
  const step = Math.ceil(names.length / QUOTED_TESTS);
  for (const test of [...byName.values()].filter((_, at) => at % step === 0)) {
    const [defined] = await index.definitionsOf(test);
    if (!defined) continue;
    const source = await readFunction(suite.tree.read(defined.path), { ...defined, ordinal: 0 });
    quoted.set(keyOf(defined), `${keyOf(defined)}\n${fenced(source.slice(0, QUOTED_CHARACTERS), 'python')}`);
  }
  return [list.join('\n'), ...quoted.values()];
}

/** `covering` is undefined where the suite could not be traced. */
export async function writeBugBrief(episode: BugEpisode, covering: number[] | undefined): Promise<string> {
  const { target, least, tree } = episode;
  return [
    fill(BUG_PROMPTS.task, { function: labelOf(target), path: target.path }),
    fenced(await readFunction(tree.read(target.path), target), 'python'),
    fill(BUG_PROMPTS.rules, {
      failing: least.failing,
      spread: least.testFunctions > 1 ? BUG_PROMPTS.spread : '',
    }),
    ...(covering?.length ? await describeTests(episode, covering) : [BUG_PROMPTS.untraced]),
    `${BUG_PROMPTS.how} ${fill(PROMPTS.budget, { calls: episode.toolCallsLeft, runs: episode.testRunsLeft })}`,
  ].join('\n\n');
}
