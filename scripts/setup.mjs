// Installs and builds whatever is missing or stale, so that `npm start` and `npm test` work in a fresh
// clone. Plain JavaScript, because it runs before the compiler exists.
import { spawnSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { chmodSync, existsSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';

const root = fileURLToPath(new URL('..', import.meta.url));

/** @param {string} command @param {string[]} args @returns {void} */
function run(command, args) {
  // A global install from git exports these, and the nested install would follow them.
  const env = { ...process.env, npm_config_global: 'false', npm_config_prefix: root };
  const { status } = spawnSync(command, args, { cwd: root, env, stdio: ['ignore', 2, 2] });
  if (status !== 0) process.exit(status ?? 1);
}

/**
 * Runs a step unless its stamp shows that it last ran on these same inputs.
 * @param {string} stamp @param {string[]} inputs @param {() => void} step @returns {void}
 */
function whenChanged(stamp, inputs, step) {
  const hash = createHash('sha256');
  for (const input of inputs) hash.update(input).update(readFileSync(join(root, input)));
  const digest = hash.digest('hex');
  const path = join(root, stamp);
  if (existsSync(path) && readFileSync(path, 'utf8') === digest) return;
  step();
  writeFileSync(path, digest);
}

const compiler = join(root, 'node_modules/typescript/bin/tsc');
const calledByInstall = process.env.npm_lifecycle_event === 'prepare' && existsSync(compiler);
whenChanged('node_modules/.setup-stamp', ['package-lock.json'], () => {
  if (!calledByInstall) run('npm', ['ci', '--include=dev', '--ignore-scripts', '--no-audit', '--no-fund']);
});

const sources = readdirSync(join(root, 'src'), { recursive: true, encoding: 'utf8' })
  .filter((name) => /\.(tsx?|css|html|svg)$/.test(name))
  .map((name) => join('src', name))
  .sort();
const builders = ['scripts/build-page.mjs', 'scripts/build-index.mjs'];
// The views of the empty index hold the shipped model.
const others = ['package-lock.json', 'tsconfig.json', 'data/difficulty-model.json'];
whenChanged('dist/.setup-stamp', [...others, ...builders, ...sources], () => {
  rmSync(join(root, 'dist'), { recursive: true, force: true });
  run(process.execPath, [compiler, '-p', 'tsconfig.build.json']);
  for (const builder of builders) run(process.execPath, [builder]);
  chmodSync(join(root, 'dist/cli/main.js'), 0o755);
});
