import { sum } from '../../core/collections.js';
import { shellWord } from '../../core/wording.js';
import { rowsOf, withIndex } from '../../db/read.js';
import { choicesIn } from '../../repos/environment/install-advice.js';
import { RUN_SUMMARY, type RunSummary } from '../eval/run-summary.js';
import { openStage, type StageOptions } from '../stage.js';

export interface Status {
  workspace: string;
  /** Null until something is stored. */
  database: string | null;
  repos: {
    repo: string;
    origin: string;
    functions: number | null;
    baseline: string | null;
    tests: number | null;
    screened: number;
  }[];
  /** The packages and versions that we chose for a repository's environment, beyond what the project states. */
  install_choices: { repo: string; choice: string }[];
  /** Checks of the test engine that a repository has failed. */
  failed_checks: { repo: string; check_name: string; detail: string }[];
  /** `holds` is `results` for a set that is known only from imported results. */
  sets: { set_name: string; holds: string; members: number; problems: number }[];
  runs: RunSummary[];
  /** Attempts from other tools. */
  imported: number;
  /** The suggested next command. */
  next: string;
}

export const REPO_SUMMARY = `
  SELECT repo, origin, functions_count AS functions, outcome AS baseline, passing_tests AS tests,
    (SELECT count(*) FROM screenings s WHERE s.repo = r.repo) AS screened
  FROM repos r JOIN baselines USING (repo) ORDER BY repo`;

const INSTALL_CHOICES = `
  SELECT repo, string_split(added_packages, chr(10)) AS added_packages, dependency_date, python_version
  FROM baselines ORDER BY repo`;

export const SET_SUMMARY =
  'SELECT set_name, holds, members, problems FROM sets ORDER BY created_at, set_name';

/** Results can be imported without their tasks. Such a set is not in the view `sets`. */
export const SETS_OF_RESULTS = `
  SELECT set_name, 'results' AS holds, count(DISTINCT problem_id) AS members, count(DISTINCT problem_id) AS problems
  FROM stored.imported_results WHERE set_name NOT IN (SELECT name FROM stored.sets) GROUP BY set_name ORDER BY set_name`;

export function nextCommand({
  repos,
  sets,
  runs,
  imported,
}: Pick<Status, 'repos' | 'sets' | 'imported'> & {
  runs: Pick<RunSummary, 'set_name' | 'graded'>[];
}): string {
  if (repos.length === 0 && imported > 0) return 'breakpoint report';
  if (repos.length === 0) return sets.length ? 'breakpoint import results FILE' : 'breakpoint add FOLDER';
  if (repos.some((repo) => repo.functions === null)) return 'breakpoint analyze';
  if (repos.every(({ baseline }) => baseline !== null && baseline !== 'usable'))
    return 'breakpoint sql "SELECT repo, message FROM baselines" --format json';
  if (sets.length === 0) return 'breakpoint select SET --sql "SELECT function_id FROM functions"';
  const idle = sets.find(
    ({ set_name, holds }) =>
      holds !== 'tasks' && !runs.some((run) => run.set_name === set_name && run.graded > 0),
  );
  if (!idle) return 'breakpoint report';
  return idle.problems === 0
    ? `breakpoint corrupt ${shellWord(idle.set_name)}`
    : `breakpoint eval ${shellWord(idle.set_name)} --agent oracle`;
}

export async function status(options: StageOptions): Promise<Status> {
  const { workspace } = openStage(options);
  return withIndex(workspace, async (index) => {
    const stored = {
      repos: await rowsOf<Status['repos'][number]>(index, REPO_SUMMARY),
      install_choices: (
        await rowsOf<Parameters<typeof choicesIn>[0] & { repo: string }>(index, INSTALL_CHOICES)
      ).flatMap((row) => choicesIn(row).map((choice) => ({ repo: row.repo, choice }))),
      failed_checks: await rowsOf<Status['failed_checks'][number]>(
        index,
        'SELECT repo, check_name, detail FROM repo_checks WHERE NOT passed ORDER BY ALL',
      ),
      sets: await rowsOf<Status['sets'][number]>(index, SET_SUMMARY),
      runs: await rowsOf<RunSummary>(index, `${RUN_SUMMARY} ORDER BY run`),
      imported: sum(
        (await rowsOf<{ attempts: number }>(index, 'SELECT attempts FROM imports')).map(
          ({ attempts }) => attempts,
        ),
      ),
    };
    const ofResults = await rowsOf<Status['sets'][number]>(index, SETS_OF_RESULTS);
    return {
      workspace: workspace.root,
      database: workspace.exists() ? workspace.database : null,
      ...stored,
      sets: [...stored.sets, ...ofResults],
      next: nextCommand(stored),
    };
  });
}
