import { pick } from '../../core/collections.js';
import { printable } from '../../core/printable.js';
import { type Status, status } from '../../index.js';
import { estimateText } from '../../study/notices.js';
import { defineCommand, rowsAsText } from '../command.js';

async function describe(result: Status): Promise<string> {
  const { workspace, database, repos, failed_checks, sets, runs, imported, next } = result;
  const hasAdaptive = runs.some(({ is_adaptive }) => is_adaptive);
  const progress = runs.map((run) => ({
    ...pick(run, 'run', 'set_name', 'planned', 'graded', 'errors', 'solved'),
    ...(hasAdaptive && {
      adaptive_estimate: run.estimate ? estimateText(run.estimate) : run.is_adaptive ? 'none yet' : '',
    }),
  }));
  const tables = await Promise.all([repos, sets, progress].map(rowsAsText));
  const place = database
    ? `Workspace: ${workspace}\nDatabase:  ${database}\n`
    : `There is no workspace at ${workspace} yet.\n`;
  return [
    place,
    ...[...tables, imported && `Imported attempts: ${imported}\n`].filter(Boolean),
    ...result.install_choices.map(({ repo, choice }) => `${printable(`${repo}: ${choice}.`)}\n`),
    ...failed_checks.map(
      ({ repo, check_name, detail }) => `${printable(`${repo} failed the check ${check_name}. ${detail}`)}\n`,
    ),
    `Next: ${next}\n`,
  ].join('\n');
}

export const statusCommand = defineCommand({
  usage: 'status',
  summary: 'Show what the workspace holds',
  description: [
    'List the repositories, sets and runs in the workspace, and suggest the command to run next. If a ' +
      'check of the test engine failed on a repository, that is listed too.',
  ],
  page: 'reference/upkeep.md',
  examples: ['status'],
  async run(_args, flags) {
    const data = await status(flags);
    return { data, text: () => describe(data) };
  },
});
