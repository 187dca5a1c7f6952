// A real model behind a real server: SmolLM2-135M-Instruct on llama.cpp's `llama-server`, which must be on the PATH.
// It goes through each of our three APIs, and through the example module. Argument: how many problems (default 3).
import { spawn } from 'node:child_process';
import { existsSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { packagePath } from '../../../src/core/package.js';
import { evaluate } from '../../../src/index.js';
import { findProgram } from '../../../src/sandbox/programs.js';
import { describeMachine, printTable } from '../engine/setup.js';
import { runProgram } from '../graph/programs.js';
import { freePort } from '../processes.js';
import { environmentWith, prepareSet, rowsIn, SET } from './setup.js';

const CONVERTER = ['gguf==0.19.0', 'huggingface-hub==2.8.0', 'ml-dtypes==0.7.0', 'safetensors==0.8.0'];
const here = (name: string): string => packagePath('scripts/bench/agents', name);

async function weights(): Promise<string> {
  const file = packagePath('.cache', 'bench', 'smollm2-135m-instruct.gguf');
  if (!existsSync(file))
    await runProgram(`${await environmentWith('gguf', CONVERTER)}/bin/python`, [here('to_gguf.py'), file]);
  return file;
}

async function withServer(program: string, work: (baseUrl: string) => Promise<void>): Promise<void> {
  const port = await freePort();
  const flags =
    `--host 127.0.0.1 --port ${port} --threads 1 --parallel 1 --ctx-size 8192 --seed 0 --offline`.split(' ');
  const files = ['--model', await weights(), '--chat-template-file', here('chat-template.jinja')];
  const server = spawn(program, [...files, ...flags], { stdio: 'ignore' });
  const isUp = (): Promise<boolean> =>
    fetch(`http://127.0.0.1:${port}/health`).then(
      ({ ok }) => ok,
      () => false,
    );
  try {
    while (!(await isUp())) {
      if (server.exitCode !== null || server.signalCode !== null)
        throw new Error(`${program} ended before it was ready.`);
      await sleep(200);
    }
    await work(`http://127.0.0.1:${port}/v1`);
  } finally {
    server.kill();
  }
}

export async function run([limit = '3']: string[]): Promise<void> {
  const program = findProgram('llama-server');
  if (!program) return console.log('Skipped: llama-server is not on the PATH. It comes with llama.cpp.');
  describeMachine();
  const workspace = await prepareSet('small-model');
  await withServer(program, async (baseUrl) => {
    const common = {
      workspace: workspace.root,
      set: SET,
      limit: Number(limit),
      jobs: 1,
      maxIterations: 2,
      testBudget: 2,
    };
    const model = { ...common, baseUrl, maxTokens: 64 };
    await evaluate({ ...model, run: 'chat', agent: 'openai:smollm2', api: 'chat', temperature: 0 });
    await evaluate({ ...model, run: 'responses', agent: 'openai:smollm2', api: 'responses', temperature: 0 });
    await evaluate({ ...model, run: 'messages', agent: 'anthropic:smollm2' });
    process.env.AGENT_URL = baseUrl;
    await evaluate({
      ...common,
      run: 'module',
      agent: `module:${packagePath('docs/examples/one-shot-agent.mjs')}`,
    });
  });
  printTable(
    await rowsIn(
      workspace,
      `SELECT run, qualname, solved, score, coalesce(stop_reason, left(error, 80)) AS ending, turns, cut_replies,
         (SELECT count(*) FROM tool_calls c WHERE c.attempt_id = r.attempt_id) AS calls, submissions, input_tokens,
         cached_tokens, output_tokens FROM results r ORDER BY run, qualname`,
    ),
  );
}
