// What `import` prints.
import { printable } from '../core/printable.js';
import { counted } from '../core/wording.js';
import type { ImportedFeatures, ImportedFile, ImportedProblems, RepoFailure } from '../index.js';

const LISTED = 20;

const indented = (lines: string[]): string => printable(`${lines.join('\n  ')}\n`);

export function describeImportedResults(file: ImportedFile): string {
  const counts = [
    `${file.solved.toLocaleString('en-US')} solved`,
    counted(file.errors, 'error'),
    `${file.not_attempted.toLocaleString('en-US')} not attempted`,
  ];
  const stored = file.attempts - file.added;
  return indented([
    `${file.file}: a ${file.format} with ${counted(file.attempts, 'attempt')} by ${counted(file.agents, 'agent')} at ${counted(file.problems, 'problem')} (${counts.join(', ')}).`,
    `Added ${counted(file.added, 'attempt')} to the set ${file.set_name}.${stored ? ` The ${stored.toLocaleString('en-US')} others were stored before.` : ''}`,
    ...file.notes,
  ]);
}

export function describeImportedFeatures({
  source,
  subject,
  rows,
  columns,
  ...skipped
}: ImportedFeatures): string {
  const subjects = (count: number): string => counted(count, subject.slice(0, -1));
  const leftOut = skipped.unmatched.length + skipped.ambiguous.length;
  return indented([
    `Stored ${counted(columns.length, 'column')} for ${subjects(columns[0]?.stored ?? 0)}, from ${source}.${leftOut ? ` ${leftOut.toLocaleString('en-US')} of its ${counted(rows, 'row')} could not be used.` : ''}`,
    ...columns.map(({ name, type, changed, kept }) =>
      [
        `${name} (${type})`,
        changed && `new value for ${subjects(changed)}`,
        kept && `earlier value kept for ${subjects(kept)} that this import does not name`,
      ]
        .filter(Boolean)
        .join(', '),
    ),
  ]);
}

export function describeImportedProblems(file: ImportedProblems): string {
  const { rejected, matches = {} } = file;
  const placed = Object.entries(matches).map(([match, count]) => `${count} ${match}`);
  return indented([
    `${file.file}: ${counted(file.in_file, 'problem')} in the format ${file.format}.`,
    ...(file.problems
      ? [`The set ${file.set_name} has ${counted(file.problems, 'problem')}, of which ${file.added} are new.`]
      : []),
    ...(placed.length ? [`Their patches' match with the code: ${placed.join(', ')}.`] : []),
    ...rejected
      .slice(0, LISTED)
      .map(({ line, problem, rejection }) => `Left out, as ${rejection}: line ${line}, ${problem}`),
    ...(rejected.length > LISTED
      ? [`And ${rejected.length - LISTED} more. The view breakpoint_problems lists them all.`]
      : []),
    ...file.notes,
  ]);
}

/** Reports a file as bad input if none of its problems could be imported. */
export function emptyImport({ file, problems, rejected: [first] }: ImportedProblems): RepoFailure[] {
  if (problems > 0) return [];
  const cause = first
    ? `None of the problems in this file is valid here. The first one, on line ${first.line}, was rejected as ${first.rejection}`
    : 'Too few of the problems in this file are close enough in the call graph to make a group';
  return [{ repo: file, message: `${cause}. No set was made.`, is_bad_input: true }];
}
