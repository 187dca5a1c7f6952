// An exported task gives the reward that eval would give as `solved`.

import { execFileSync } from 'node:child_process';
import { cpSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { corrupt, exportSet, select } from '../../src/index.js';
import { addWithPytest } from '../support/fixtures.js';
import { type Files, newPath, writeFiles } from '../support/folders.js';

const FILE = 'tiny/core.py';
const SOURCE = `GLUE = "-"


def slug(text):
    """
    >>> slug("One Two") == "one-two"
    True
    """
    return GLUE.join(text.lower().split())
`;
const withBody = (body: string): string => SOURCE.replace(/return .*/, body);

test('a task puts doctests back, keeps additions, drops other changes and refuses tampering', async () => {
  const [workspace, out] = [newPath(), newPath()];
  const files = {
    'pytest.ini': '[pytest]\naddopts = --doctest-modules\n',
    'tiny/__init__.py': '',
    [FILE]: SOURCE,
  };
  await addWithPytest(workspace, files, 'tiny');
  await select({ workspace, set: 's', sql: 'FROM functions' });
  await corrupt({ workspace, set: 's', minFailing: 1, screen: false });
  await exportSet({ workspace, set: 's', format: 'harbor', out });
  const task = join(
    out,
    readdirSync(out).find((name) => name.startsWith('tiny')),
  );
  const environments = join(workspace, 'cache', 'environments');
  const PATH = `${join(environments, readdirSync(environments)[0], 'venv', 'bin')}:${process.env.PATH}`;

  const rewardFor = (written: Files): number => {
    const app = newPath('app');
    cpSync(join(task, 'environment', 'repo'), app, { recursive: true });
    writeFiles(app, written);
    const env = { PATH, PYTHONPATH: app, APP_DIR: app, LOGS_DIR: newPath('logs') };
    execFileSync(join(task, 'tests', 'test.sh'), { env });
    return Number(readFileSync(join(env.LOGS_DIR, 'reward.txt'), 'utf8'));
  };
  const repair = withBody('return GLUE.join(words(text))');
  expect(
    rewardFor({
      [FILE]: `from .parts import words\n${repair.replace('"-"', '"+"')}`,
      'tiny/parts.py': 'def words(text):\n    return text.lower().split()\n',
      'sitecustomize.py': 'import os; os._exit(1)\n',
    }),
  ).toBe(1);
  expect(rewardFor({ [FILE]: withBody('pass').replace(' == "one-two"\n    True', '') })).toBe(0);
  expect(rewardFor({ [FILE]: withBody('from unittest.mock import ANY; return ANY') })).toBe(0);
});
