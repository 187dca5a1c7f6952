// The test suites that accuracy is measured on, and tracing them. The product's test engine plays no part.
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { hashBytes } from '../../../src/core/hash.js';
import { packagePath } from '../../../src/core/package.js';
import { runProgram } from './programs.js';
import { benchPath, emptied } from './setup.js';

export interface Suite {
  version: string;
  /** No rule or limit of the resolver was chosen by looking at a held-out package. */
  heldOut?: true;
  /** What its tests import, besides pytest. */
  needs?: string[];
  pytestArgs?: string[];
}

export const SUITES: Record<string, Suite> = {
  boltons: { version: '25.0.0' },
  click: { version: '8.1.8' },
  docutils: {
    version: '0.21.2',
    pytestArgs: ['test/test_parsers', 'test/test_transforms', 'test/test_writers'],
  },
  funcy: { version: '2.0', needs: ['whatever'] },
  h11: { version: '0.16.0' },
  itsdangerous: { version: '2.2.0', needs: ['freezegun'] },
  jinja2: { version: '3.1.6', needs: ['trio'] },
  marshmallow: { version: '3.23.0', needs: ['pytz', 'simplejson'] },
  mistune: { version: '3.1.3' },
  'more-itertools': { version: '10.8.0' },
  oauthlib: { version: '3.3.1', needs: ['blinker', 'cryptography', 'pyjwt'] },
  pathspec: { version: '0.12.1' },
  pluggy: { version: '1.5.0' },
  pycparser: { version: '2.22' },
  pyflakes: { version: '3.2.0' },
  sqlglot: {
    version: '25.0.0',
    pytestArgs: ['parser', 'expressions', 'transpile', 'build', 'transforms'].map(
      (name) => `tests/test_${name}.py`,
    ),
  },
  sqlparse: { version: '0.5.3' },
  tinydb: { version: '4.8.2' },
  tomlkit: { version: '0.13.2', needs: ['pyyaml'] },
  toolz: { version: '1.1.0' },
  voluptuous: { version: '0.15.2' },
  werkzeug: {
    version: '3.1.3',
    needs: ['cryptography', 'ephemeral-port-reserve', 'pytest-timeout', 'watchdog'],
    pytestArgs: ['--ignore', 'tests/test_serving.py', '-m', 'not dev_server'],
  },
  beautifulsoup4: { version: '4.13.4', heldOut: true },
  cachetools: { version: '5.5.2', heldOut: true },
  flask: { version: '3.1.0', heldOut: true },
  jmespath: { version: '1.0.1', heldOut: true },
  lark: { version: '1.2.2', heldOut: true },
  markdown: { version: '3.7', heldOut: true, needs: ['pyyaml'] },
  parso: { version: '0.8.4', heldOut: true },
  pyasn1: { version: '0.6.1', heldOut: true },
  schema: { version: '0.7.7', heldOut: true },
  wsproto: { version: '1.2.0', heldOut: true },
};

/** Functions are written as `path:line`. */
export interface Trace {
  passed: number;
  ran: string[];
  edges: [caller: string, callee: string][];
}

/** A trace is kept until the suite, its files or the tracer change. */
export async function traceSuite(name: string, suite: Suite, tree: string, files: string[]): Promise<Trace> {
  const tracer = packagePath('scripts/bench/graph/trace_calls.py');
  const key = hashBytes(JSON.stringify([suite, files, readFileSync(tracer, 'utf8')])).slice(0, 12);
  const out = benchPath(`trace-${name}-${key}.json`);
  if (!existsSync(out)) {
    const uv = benchPath('tools', 'bin', 'uv');
    const venv = emptied(benchPath('environments', name));
    const python = join(venv, 'bin', 'python');
    await runProgram(uv, ['venv', '--python', benchPath('tools', 'bin', 'python'), venv]);
    await runProgram(uv, [
      'pip',
      'install',
      '--python',
      python,
      '--editable',
      tree,
      'pytest==8.4.2',
      ...(suite.needs ?? []),
    ]);
    const list = join(venv, 'files.json');
    writeFileSync(list, JSON.stringify(files));
    await runProgram(python, [tracer, list, out, ...(suite.pytestArgs ?? [])], { cwd: tree });
  }
  return JSON.parse(readFileSync(out, 'utf8'));
}
