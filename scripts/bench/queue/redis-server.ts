// A real Redis on loopback that keeps nothing on disk, for the benchmark and the tests.
import { type ChildProcess, spawn } from 'node:child_process';
import { findProgram } from '../../../src/sandbox/programs.js';
import { said } from '../processes.js';

export const REDIS: string | undefined = findProgram('redis-server') ?? findProgram('valkey-server');

/** `flags` come last, so they can replace ours. */
export async function startRedis(port: number, ...flags: string[]): Promise<ChildProcess> {
  if (!REDIS) throw new Error('redis-server is not on the PATH. Install it.');
  const child = spawn(REDIS, ['--bind', '127.0.0.1', '--port', String(port), '--save', '', ...flags]);
  await said(child, 'stdout', 'Ready to accept connections');
  return child;
}
