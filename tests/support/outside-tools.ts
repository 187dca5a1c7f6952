// Runs the real tools of the field, from PyPI. Their telemetry and their downloads of price lists are turned off.
import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import { packagePath } from '../../src/core/package.js';
import { findInterpreter } from '../../src/repos/environment/interpreter.js';
import { findProgram } from '../../src/sandbox/programs.js';
import { newFolder } from './folders.js';

export const uv = findProgram('uv');

const LOCAL = [
  'MODEL_COST_MAP',
  'ANTHROPIC_BETA_HEADERS',
  'AUTOROUTER_PRESETS',
  'BLOG_POSTS',
  'POLICY_TEMPLATES',
];

export async function runTool(requirement: string, cwd: string, ...command: string[]): Promise<void> {
  const { executable } = await findInterpreter('3.12').catch(() => ({ executable: '>=3.12' }));
  const variables = [
    `HOME=${newFolder({})}`,
    `PYTHONPATH=${packagePath('tests/support')}`,
    'HARBOR_TELEMETRY=0',
    'HF_HUB_OFFLINE=1',
    'OPENAI_API_KEY=scripted',
    ...LOCAL.map((name) => `LITELLM_LOCAL_${name}=True`),
  ];
  const flags = [
    '--quiet',
    '--no-project',
    '--no-python-downloads',
    '--python',
    executable,
    '--with',
    requirement,
  ];
  await promisify(execFile)(uv as string, ['run', ...flags, 'env', ...variables, ...command], { cwd });
}

/** A whole reply of the Chat Completions API, for a client that does not stream. */
export const completion = (message: object) => ({
  json: {
    id: 'scripted',
    object: 'chat.completion',
    created: 1,
    model: 'gpt-4o-mini',
    choices: [{ index: 0, message: { role: 'assistant', ...message }, finish_reason: 'stop' }],
    usage: {
      prompt_tokens: 100,
      completion_tokens: 10,
      total_tokens: 110,
      prompt_tokens_details: { cached_tokens: 40 },
    },
  },
});
