// The commands that make a lost record or blob again. A word in capitals stands for something that we no longer know.
import { shellWord } from '../../core/wording.js';
import { currentRepos } from '../../repos/catalog.js';
import { RECORD_KINDS, type RecordKind, type Stored } from '../../schema/subjects.js';
import { unlessLost } from '../../store/damage.js';
import { recordSetAside } from '../../store/health.js';
import { findRecord, listRecords } from '../../store/records.js';
import type { Workspace } from '../../store/workspace.js';
import type { Fault, Owner } from './inspect.js';

type Remake<K extends RecordKind> = (
  record: Stored<K> | undefined,
  workspace: Workspace,
  id: string,
) => string[];

const word = (known: string | undefined, unknown: string): string => (known ? shellWord(known) : unknown);

/** Adding a source stores its files again. Only the current revision can be added without becoming a new one. */
const addFiles: Remake<'repo'> = (repo, workspace) => {
  if (!repo) return ['add SOURCE'];
  const { name, origin, commit, settings, given_code_paths, snapshot } = repo;
  const isFolder = origin.startsWith('/');
  const source = commit && !isFolder ? `${origin}@${commit}` : origin;
  if (currentRepos(workspace).some((one) => one.name === name && one.snapshot === snapshot))
    return [`add ${shellWord(source)} --name ${shellWord(name)}`];
  const flags = [
    ...(settings.include ?? []).map((path) => ` --include ${shellWord(path)}`),
    ...given_code_paths.map((path) => ` --code-path ${shellWord(path)}`),
  ];
  const temporary = `restore-${snapshot.slice(0, 7)}`;
  return [
    `add ${shellWord(isFolder && commit ? `file://${origin}@${commit}` : source)} --name ${temporary}${flags.join('')}`,
    `remove repo ${temporary} --yes`,
  ];
};

function screen(workspace: Workspace, environment: string | undefined, flags = ''): string[] {
  const repo = currentRepos(workspace).find(({ environment_id }) => environment_id === environment);
  return [`screen${repo ? ` ${shellWord(repo.name)}` : ''}${flags}`];
}

const measureBaseline = (_record: unknown, workspace: Workspace, id: string): string[] =>
  screen(workspace, id, ' --baseline-only');
const screenFunctions = (record: { environment_id: string } | undefined, workspace: Workspace): string[] =>
  screen(workspace, record?.environment_id);
const corrupt = (set?: string): string[] => [`corrupt ${word(set, 'SET')}`];
const evaluate = (run?: Stored<'run'>): string[] => [
  `eval ${word(run?.set_name, 'SET')} --agent ${word(run?.agent.spec, 'AGENT')}${run ? ` --run ${shellWord(run.name)}` : ''}`,
];
const importProblems = (record?: { set_name: string }): string[] => [
  `import problems FILE --set ${word(record?.set_name, 'SET')}`,
];

/** No command looks for the kinds that are not listed, so no command notices that one of them is gone. */
const REMAKE: { [K in RecordKind]?: Remake<K> } = {
  repo: addFiles,
  history: () => ['analyze --history'],
  analysis: () => ['analyze'],
  environment: measureBaseline,
  baseline: measureBaseline,
  repo_check: screenFunctions,
  trace: screenFunctions,
  screening: screenFunctions,
  set: (set) => [`select ${word(set?.name, 'SET')} --sql ${word(set?.sql, 'QUERY')}`],
  candidate: () => corrupt(),
  mutant_screening: () => ['corrupt SET --method mutate'],
  test_strength: () => ['corrupt SET --test-strength'],
  bug_attempt: () => ['corrupt SET --method llm'],
  dataset: (dataset) => corrupt(dataset?.set_name),
  task_import: importProblems,
  breakpoint_import: importProblems,
  result_import: (record) => [
    `import results ${word(record?.file, 'FILE')} --set ${word(record?.set_name, 'SET')}`,
  ],
  feature_import: () => ['import features FILE'],
  run: (run) => evaluate(run),
  estimate: () => ['eval SET --agent AGENT --adaptive N'],
  attempt: () => evaluate(),
  grade: () => evaluate(),
  calibration: () => ['calibrate'],
};

/** For a lost problem or attempt, the dataset or the run that lists it knows more of the command. */
function listerOf(workspace: Workspace, { kind, id }: Owner): Owner | undefined {
  const run =
    kind === 'attempt' &&
    listRecords(workspace, 'run').find(({ plan }) => plan.some((one) => one.attempt_id === id));
  if (run) return { kind: 'run', id: run.id };
  const dataset =
    kind === 'candidate' &&
    listRecords(workspace, 'dataset').find(({ entries }) => entries.some((one) => one.problem_id === id));
  return dataset ? { kind: 'dataset', id: dataset.id } : undefined;
}

function commandsFor(workspace: Workspace, lost: Owner): string[] {
  const { kind, id } = listerOf(workspace, lost) ?? lost;
  const record = unlessLost(() => findRecord(workspace, kind, id)) ?? recordSetAside(workspace, kind, id);
  const commands = (REMAKE[kind] as Remake<RecordKind> | undefined)?.(record, workspace, id) ?? [];
  return commands.map((command) => `breakpoint ${command}`);
}

/** The order of the stages. A set is selected before its problems are made. */
const ORDER = [...new Set([...Object.keys(REMAKE), ...RECORD_KINDS])];

/** The commands that made these items, in the order in which they must run. */
export function commandsToRemake(workspace: Workspace, faults: Fault[]): string[] {
  const records = faults.flatMap((fault) => (fault.kind === 'blob' ? fault.owners : (fault as Owner)));
  const sorted = records.sort((a, b) => ORDER.indexOf(a.kind) - ORDER.indexOf(b.kind));
  return [...new Set(sorted.flatMap((record) => commandsFor(workspace, record)))];
}
