import { Option } from 'commander';
import { type CorruptOptions, corrupt } from '../../index.js';
import { defineCommand } from '../command.js';
import { corruptOutput } from '../corrupt-text.js';
import { jobsFlag, numberFlag, queueFlags, sandboxFlag } from '../flags.js';
import { modelFlags } from '../model-flags.js';

export const corruptCommand = defineCommand<CorruptOptions>({
  usage: 'corrupt <set>',
  summary: "turn a set's functions into problems, each confirmed by the real tests",
  flags: [
    new Option(
      '--method <method>',
      'remove (default): the body becomes pass; mutate: one small change; llm: a model writes a bug',
    ),
    numberFlag(
      '--min-failing <n>',
      'keep problems that fail at least this many tests (default: 5 for remove, else 2)',
    ),
    numberFlag('--multi <k>', 'break this many functions at once (default: 1)'),
    numberFlag('--max-distance <hops>', 'the most call-graph hops between any two of them (default: 4)'),
    new Option('--unrelated', 'a control: every two of them lie further apart than that'),
    numberFlag(
      '--hold-out <share>',
      "hide this share of each problem's failing test functions from the agent",
    ),
    numberFlag('--max-mutants <n>', 'the most mutants to try for one function (default: 40)'),
    numberFlag('--seed <n>', 'the seed for mutants, partners and held-out tests (default: 0)'),
    new Option('--no-screen', 'give every candidate a whole run, with no fast path to shortlist them'),
    new Option('--model <spec>', 'for llm: openai:MODEL or anthropic:MODEL'),
    ...modelFlags(),
    numberFlag(
      '--concurrency <n>',
      'for llm: functions in progress at once (default: --jobs if given, else 8)',
    ),
    sandboxFlag(),
    jobsFlag(),
    ...queueFlags(),
  ],
  examples: [
    'corrupt big --method remove',
    'corrupt big --method mutate --hold-out 0.5',
    'corrupt big --method mutate --multi 3',
    'corrupt big --method llm --model openai:my-model --base-url http://localhost:8000/v1',
  ],
  async run([set = ''], flags) {
    return corruptOutput(await corrupt({ ...flags, set }));
  },
});
