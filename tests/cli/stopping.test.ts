// A command that only computes must still end when it is told to.
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { simulate } from '../../scripts/bench/studies/simulated.js';
import { startCli } from '../support/cli.js';
import { statsOf, workspaceOf } from '../support/studies.js';

test.each(['SIGINT', 'SIGTERM'] as const)(
  '%s stops calibrate in the middle of a fit, and no part of the fit is stored',
  { tags: ['slow'] },
  async (signal) => {
    const agents = Array.from({ length: 600 }, (_, at) => `agent ${at}`);
    const workspace = await workspaceOf([...simulate({ agents, problems: 60, repos: 6 })]);
    const { child, finished } = startCli(workspace, ['calibrate']);
    child.stderr?.once('data', () => child.kill(signal));
    const { stdout, stderr } = await finished;
    expect(stderr).toMatch(/^Fitting.*\nStopped\./s);
    expect(stdout).toBe('');
    expect(existsSync(join(workspace, 'records', 'calibration'))).toBe(false);
    expect((await statsOf(workspace, { by: ['all'] })).rows).toMatchObject([{ attempts: 36_000 }]);
  },
);
