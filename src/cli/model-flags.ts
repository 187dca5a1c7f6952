import { Option } from 'commander';
import { numberFlag } from './flags.js';

export const modelFlags = (): Option[] => [
  new Option('--base-url <url>', "an OpenAI-compatible endpoint (default: OPENAI_BASE_URL, else OpenAI's)"),
  numberFlag('--max-iterations <n>', 'tool calls for each attempt (default: 16)'),
  numberFlag('--test-budget <n>', 'test runs for each attempt (default: 4)'),
  numberFlag('--temperature <t>', 'the sampling temperature'),
  numberFlag('--max-tokens <n>', 'the limit on each reply'),
  numberFlag('--thinking-budget <tokens>', 'reasoning effort: low up to 2048, medium up to 8192, high above'),
];
