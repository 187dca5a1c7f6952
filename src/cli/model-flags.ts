import { Option } from 'commander';
import { numberFlag } from './flags.js';

/** `unit` is what gets one budget: an attempt, or a function when the model writes bugs. */
export const modelFlags = (unit = 'attempt'): Option[] => [
  new Option(
    '--base-url <url>',
    'The address of a server that has the same API as the provider, such as vLLM or Ollama. ' +
      "Default: the variable `OPENAI_BASE_URL` or `ANTHROPIC_BASE_URL`, or else the provider's own " +
      'address.',
  ),
  new Option(
    '--api <name>',
    'The API for an `openai:` model: `responses` or `chat`. Default: `responses` at OpenAI and ' +
      'Azure, and `chat` at other servers.',
  ),
  numberFlag('--max-iterations <n>', `The budget of tool calls for each ${unit}. Default: 16.`),
  numberFlag('--test-budget <n>', `The budget of test runs for each ${unit}. Default: 4.`),
  numberFlag(
    '--temperature <t>',
    "The sampling temperature. Not allowed for `anthropic:` models. Default: the provider's.",
  ),
  numberFlag(
    '--max-tokens <n>',
    "The most tokens that one reply may have. Default: the provider's limit for `openai:`, and " +
      '32,000 plus the thinking budget for `anthropic:`.',
  ),
  numberFlag(
    '--thinking-budget <tokens>',
    'How many tokens the model may use for reasoning. A model that accepts only a reasoning effort ' +
      "gets the nearest effort. Default: the provider's.",
  ),
  new Option(
    '--reasoning-effort <level>',
    'How much the model reasons: `low`, `medium`, `high`, `xhigh` or `max`. For `openai:`, also ' +
      "`none` or `minimal`. Default: the provider's.",
  ),
  new Option(
    '--prices <file>',
    'A TOML file with your own prices for tokens. They take priority over the built-in prices. ' +
      'Default: the variable `BREAKPOINT_PRICES`.',
  ),
];
