// Runs the commands of the tutorial and the guides as a reader would, and compares what they print with what the pages
// show. With --write, it puts the real output and figures into the pages. To run only some guides, give their file names.
// A guide that reads public data in its first command is slow, so it runs only if it is named.
// With --folder, it works in that empty folder, and leaves the tutorial's workspace there.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import {
  cpSync,
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  realpathSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { delimiter, join } from 'node:path';
import { parseArgs } from 'node:util';
import { packagePath } from '../../src/core/package.js';
import { withScratchFolder } from '../../src/core/scratch.js';
import { finishOf } from '../../tests/support/cli.js';
import { startScriptedServer } from '../../tests/support/scripted-server.js';
import { clearUserVariables } from '../../tests/support/user-variables.js';
import { type Step, stepsOf, withOutputs, withoutNumbers } from './steps.js';

/** The pages' address for a reader's own model. Here a scripted server answers, so no page shows that output. */
const MODEL_URL = 'http://localhost:8000/v1';
/** The folder in which the pages say that the reader works. */
const SHOWN_FOLDER = '/home/you/study';

const { values, positionals } = parseArgs({
  options: { write: { type: 'boolean' }, folder: { type: 'string' } },
  allowPositionals: true,
});

interface Place {
  folder: string;
  env: NodeJS.ProcessEnv;
  modelUrl: string;
}

async function outputOf({ language, code }: Step, { folder, env, modelUrl }: Place): Promise<string> {
  const isServer = code.startsWith('breakpoint serve');
  const [program, ...args] =
    language === 'python'
      ? [process.env.BREAKPOINT_TOOLS_PYTHON ?? 'python3', '-c', code]
      : ['bash', '-ec', isServer ? `exec ${code}` : code.replaceAll(MODEL_URL, modelUrl)];
  const child = spawn(program as string, args, { cwd: folder, env, stdio: ['ignore', 'pipe', 'pipe'] });
  const finished = finishOf(child);
  let isUp = false;
  if (isServer) {
    const printed = await Promise.race([once(child.stdout, 'data'), finished.then(() => '')]);
    const [url] = /http:\S+/.exec(String(printed)) ?? [];
    isUp = url !== undefined && (await fetch(url, { redirect: 'manual' })).status < 400;
    child.kill('SIGINT');
  }
  const { code: exitCode, stdout, stderr } = await finished;
  if (isServer ? !isUp : exitCode !== 0) throw new Error(`This step failed:\n${code}\n${stdout}${stderr}`);
  return stdout.replaceAll(folder, SHOWN_FOLDER).replace(/ +$/gm, '');
}

async function follow(name: string, place: Place): Promise<void> {
  const path = packagePath('docs', name);
  const page = readFileSync(path, 'utf8');
  const outputs = new Map<Step, string>();
  for (const step of stepsOf(page)) {
    const data = place.env.BREAKPOINT_REFERENCE_DATA;
    if (step.needs && !(data && existsSync(join(data, step.needs)))) {
      console.log(
        `docs/${name}:${step.line} skipped: BREAKPOINT_REFERENCE_DATA does not name a folder with ${step.needs}/`,
      );
      continue;
    }
    if (step.file) {
      writeFileSync(join(place.folder, step.file), step.code);
      continue;
    }
    const started = performance.now();
    const output = await outputOf(step, place);
    console.log(`docs/${name}:${step.line} ran in ${((performance.now() - started) / 1000).toFixed(1)} s`);
    outputs.set(step, output);
    if (values.write || !step.shown || withoutNumbers(output) === withoutNumbers(step.shown.text)) continue;
    console.error(`It printed this, but the page shows something else:\n${output}`);
    console.error('To update the page, run: npm run test:manual -- --write');
    process.exitCode = 1;
  }
  if (!values.write) return;
  writeFileSync(path, withOutputs(page, outputs));
  for (const [image] of page.matchAll(/(?<=images\/)[\w-]+\.png/g))
    if (existsSync(join(place.folder, image)))
      cpSync(join(place.folder, image), packagePath('docs', 'images', image));
}

const quickGuides = (): string[] =>
  readdirSync(packagePath('docs/guides'))
    .filter((name) => !stepsOf(readFileSync(packagePath('docs/guides', name), 'utf8'))[0]?.needs)
    .sort();

const model = await startScriptedServer(() => 'This reply is scripted.');
await withScratchFolder(async (scratch) => {
  const [bin, saved] = [join(scratch, 'bin'), join(scratch, 'saved')];
  const folder = values.folder ? realpathSync(values.folder) : join(scratch, 'study');
  for (const made of [bin, folder]) mkdirSync(made, { recursive: true });
  // The folder is deleted and restored after each guide.
  if (readdirSync(folder).length > 0) throw new Error(`${folder} is not empty.`);
  symlinkSync(packagePath('dist/cli/main.js'), join(bin, 'breakpoint'));
  clearUserVariables();
  const env = {
    ...process.env,
    PATH: `${bin}${delimiter}${process.env.PATH}`,
    ANTHROPIC_BASE_URL: new URL(model.baseUrl).origin,
    ANTHROPIC_API_KEY: 'dummy',
  };
  const place = { folder, env, modelUrl: model.baseUrl };

  await follow('tutorial.md', place);
  // Each guide starts where the tutorial ends, so that a reader can take the guides in any order.
  const exactly = { recursive: true, preserveTimestamps: true, verbatimSymlinks: true };
  cpSync(folder, saved, exactly);
  for (const guide of positionals.length ? positionals : quickGuides()) {
    await follow(`guides/${guide}`, place);
    rmSync(folder, { recursive: true });
    cpSync(saved, folder, exactly);
  }
}).finally(model.close);
