import { Option } from 'commander';
import { numberFlag } from './flags.js';

export const modelFlags = (): Option[] => [
  new Option(
    '--base-url <url>',
    "a compatible endpoint (default: OPENAI_BASE_URL or ANTHROPIC_BASE_URL, else the provider's)",
  ),
  new Option(
    '--api <name>',
    'for openai: responses (default at OpenAI and Azure) or chat (default elsewhere)',
  ),
  numberFlag('--max-iterations <n>', 'tool calls for each attempt (default: 16)'),
  numberFlag('--test-budget <n>', 'test runs for each attempt (default: 4)'),
  numberFlag('--temperature <t>', 'the sampling temperature'),
  numberFlag('--max-tokens <n>', 'the limit on each reply'),
  numberFlag('--thinking-budget <tokens>', 'tokens of reasoning; for openai, the effort nearest to it'),
  new Option('--reasoning-effort <level>', "low, medium, high, or another of the provider's levels"),
  new Option('--prices <file>', 'your own prices, as TOML (default: BREAKPOINT_PRICES)'),
];
