// A Harbor task for each problem.
import { cpSync } from 'node:fs';
import { basename, join, resolve } from 'node:path';
import { stringify } from 'smol-toml';
import { fill, PROMPTS } from '../agents/prompts.js';
import { moreSeconds } from '../agents/region-budgets.js';
import { causeOf } from '../core/errors.js';
import { packagePath } from '../core/package.js';
import { startTask } from '../core/progress.js';
import { shellWord } from '../core/wording.js';
import { factsOf, targetsByFile } from '../grading/permitted.js';
import { RULES_FOLDER } from '../grading/rules.js';
import { withTestPool } from '../pipeline/executors.js';
import { ensureBaseline, isBaselineChecked } from '../pipeline/screen/screening.js';
import type { Stage } from '../pipeline/stage.js';
import { baselineFacts, timeoutFor } from '../pytest/suite.js';
import { watchFacts } from '../pytest/watch.js';
import { localArguments } from '../repos/environment/install-advice.js';
import { minorOf } from '../repos/environment/interpreter.js';
import { installability } from '../repos/environment/pyproject.js';
import { moduleNames } from '../repos/layout.js';
import { licenceOf } from '../repos/licence.js';
import type { Target } from '../schema/fields.js';
import type { Problem, Repo } from '../schema/subjects.js';
import { folderName } from '../store/outputs.js';
import type { Workspace } from '../store/workspace.js';
import type { Exporter } from './format.js';
import { asJson, writeFolder, writeInto } from './layout.js';
import {
  agentTree,
  featuresOf,
  notesOnRepos,
  problemsOfSet,
  reposOf,
  type SetProblem,
  statementOf,
} from './set-problems.js';

const AGENT_SECONDS = 1800;
const SCRIPT = 0o755;
/** Set in every phase, so that a host that is allowed while the agent is installed is blocked again while it works. */
const NO_NETWORK = { network_mode: 'no-network' };

const TEST_SCRIPT = `#!/bin/bash
# Writes 1 or 0 to reward.txt. Set APP_DIR and LOGS_DIR to run this outside the container.
exec python -I -S -B "$(dirname "$0")/verify.py" "\${APP_DIR:-/app}" "\${LOGS_DIR:-/logs/verifier}"
`;

const SOLVE_SCRIPT = `#!/bin/bash
set -euo pipefail
cp -R "$(dirname "$0")/files/." "\${APP_DIR:-/app}/"
`;

/**
 * pip and setuptools bundle copies of popular packages, which could reveal the original code. If they bundle this
 * repository's package, they are deleted from the image.
 */
function removeVendoredCopies(repo: Repo): string {
  const names = new Set(Object.keys(moduleNames(repo)).map((name) => shellWord(name.split('.')[0] ?? '')));
  const installers = '{/opt/venv,/usr/local}/lib/python3*/site-packages/{pip,setuptools,pkg_resources}';
  return (
    `for name in ${[...names].join(' ')}; do for copy in ${installers}/_vendor/"$name"{,.py}; do ` +
    `if [ -e "$copy" ]; then rm -rf ${installers} /usr/local/lib/python3*/ensurepip/_bundled; fi; done; done`
  );
}

function dockerfile({ repo, tree, environment }: SetProblem): string {
  const pin = 'pip install --no-cache-dir --no-deps --requirement /opt/requirements.txt';
  const editable = 'pip install --no-cache-dir --no-deps --editable .';
  const detected = { yes: [editable], maybe: [`${editable} || true`], no: [] }[installability(tree)];
  const members = (environment.local_packages ?? []).map(
    (path) => `pip install --no-cache-dir --no-deps ${localArguments(tree, path)}`,
  );
  const installs = repo.settings.install ? [repo.settings.install, pin] : [...detected, ...members];
  const run = (line: string): string =>
    `RUN ${JSON.stringify(['bash', '-c', `export SETUPTOOLS_SCM_PRETEND_VERSION=${shellWord(repo.version ?? '0.1.0')}; ${line}`])}`;
  return [
    `FROM python:${minorOf(environment.python_version)}`,
    'RUN python -m venv /opt/venv',
    'ENV VIRTUAL_ENV=/opt/venv PATH=/opt/venv/bin:$PATH PYTHONHASHSEED=0',
    // Terminus works in a login shell, in which Debian's /etc/profile replaces PATH.
    `RUN echo 'export PATH="/opt/venv/bin:$PATH"' > /etc/profile.d/venv.sh`,
    'COPY requirements.txt /opt/requirements.txt',
    `RUN ${pin}`,
    'WORKDIR /app',
    'COPY repo /app',
    ...[...installs, removeVendoredCopies(repo)].map(run),
    `ENV PYTHONPATH=${JSON.stringify(repo.import_roots.map((root) => join('/app', root)).join(':'))}`,
    '',
  ].join('\n');
}

function configOf(one: SetProblem): string {
  const { problem, repo, name, origin, tree, baseline, row } = one;
  const known = { origin, commit: repo.commit, licence: licenceOf(tree).declared };
  return `${stringify({
    schema_version: '1.4',
    metadata: {
      problem_id: problem.id,
      repo: name,
      ...Object.fromEntries(Object.entries(known).filter(([, value]) => value !== null)),
      method: problem.method,
      n_corruptions: problem.targets.length,
      failing_tests: problem.failing.length,
      difficulty_score: row.difficulty,
      features: featuresOf(one),
    },
    verifier: { timeout_sec: Math.ceil(timeoutFor(baseline)) + 60, ...NO_NETWORK },
    agent: {
      timeout_sec:
        AGENT_SECONDS + (problem.relation === 'region' ? moreSeconds(Number(row.removed_lines)) : 0),
      ...NO_NETWORK,
    },
    environment: { build_timeout_sec: 1800, memory_mb: repo.settings.memory_mb, ...NO_NETWORK },
  })}\n`;
}

/** The functions that the instruction names. As in eval's default modes, only removed functions are named. */
const namedIn = ({ method, targets }: Problem): Target[] => (method === 'remove' ? targets : []);

/** Writes the corrupted tree with all of its tests, and the grader's code. The original code is not included. */
function writeVerifier(folder: string, one: SetProblem): void {
  const { problem, repo, baseline } = one;
  const tree = one.gradedTree.withEdits(problem.edits);
  const filter = (path: string): boolean => basename(path) !== '__pycache__';
  writeInto(folder, 'test.sh', TEST_SCRIPT, SCRIPT);
  cpSync(packagePath('src/export/harbor_verify.py'), join(folder, 'verify.py'));
  cpSync(packagePath('src/pytest/plugin'), join(folder, 'plugin'), { recursive: true, filter });
  cpSync(RULES_FOLDER, folder, { recursive: true, filter });
  tree.writeTo(join(folder, 'tree'));
  const request = {
    kind: 'run',
    ...baselineFacts(baseline),
    messages: 10,
    modules: moduleNames(repo),
    sources: repo.source_files,
    owns_process: false,
    watch: { ...watchFacts(one, tree), tests: problem.failing },
  };
  const check = {
    command: baseline.command,
    timeout: timeoutFor(baseline),
    roots: repo.import_roots,
    targets: targetsByFile(namedIn(problem)),
    facts: factsOf({ ...one, tree }),
    request,
  };
  writeInto(folder, 'check.json', asJson(check));
}

function writeTask(workspace: Workspace, folder: string, one: SetProblem): void {
  const { problem, tree, baseline, environment } = one;
  const how = fill(PROMPTS.inPlace, { command: baseline.command });
  const limit = namedIn(problem).length && problem.relation !== 'region' ? `${PROMPTS.onlyNamed} ` : '';
  writeInto(folder, 'instruction.md', `${statementOf(one)}\n${limit}${how}\n`);
  writeInto(folder, 'task.toml', configOf(one));
  writeInto(folder, 'environment/Dockerfile', dockerfile(one));
  writeInto(
    folder,
    'environment/requirements.txt',
    environment.frozen.map((pinned) => `${pinned}\n`).join(''),
  );
  agentTree(workspace, one).writeTo(join(folder, 'environment', 'repo'), { hideEdits: true });
  writeVerifier(join(folder, 'tests'), one);
  writeInto(folder, 'solution/solve.sh', SOLVE_SCRIPT, SCRIPT);
  for (const { path } of problem.edits) writeInto(folder, join('solution', 'files', path), tree.read(path));
}

/** The verifier needs to know how the original code behaves. Baselines from earlier releases did not record that. */
async function checkBaselines(stage: Stage, repos: Repo[]): Promise<string[]> {
  try {
    await withTestPool(stage, {}, (executor) =>
      Promise.all(repos.map((repo) => ensureBaseline(stage, executor, repo))),
    );
    return [];
  } catch (error) {
    stage.signal.throwIfAborted();
    return [
      `The original code could not be run here, so a task's verifier may mistake normal behaviour of that code for tampering. Fix this error and export again: ${causeOf(error)}`,
    ];
  }
}

export const exportHarbor: Exporter = async (request) => {
  const { stage } = request;
  const { workspace, signal, onEvent } = stage;
  const stored = await problemsOfSet(request);
  const unchecked = reposOf(stored).flatMap(({ repo }) => (isBaselineChecked(stage, repo) ? [] : repo));
  const warnings = unchecked.length ? await checkBaselines(stage, unchecked) : [];
  const problems = unchecked.length ? await problemsOfSet(request) : stored;
  const advance = startTask(onEvent, 'Writing tasks', problems.length);
  await writeFolder(request.out, async (folder) => {
    for (const one of problems) {
      // Yields to the event loop, so that Ctrl-C is handled.
      await new Promise(setImmediate);
      signal.throwIfAborted();
      const name = `${folderName(one.name).replaceAll('@', '-')}-${one.problem.id}`;
      writeTask(workspace, join(folder, name), one);
      advance();
    }
  });
  return {
    paths: [resolve(request.out)],
    problems: problems.length,
    notes: [
      "No image was built. Before you use the tasks, check that Harbor's oracle agent can solve one of them.",
      ...warnings,
      ...notesOnRepos(workspace, problems),
    ],
  };
};
