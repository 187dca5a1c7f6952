// docs/reference/commands.md, made from the same texts that --help prints.
import { posix } from 'node:path';
import type { Command, Option } from 'commander';
import type { DocumentedCommand } from '../../src/cli/command.js';
import { GROUPS, program } from '../../src/cli/program.js';
import { groupBy } from '../../src/core/collections.js';
import { asMarkdown, codeBlock, linkToHeading, table, wrapped } from './markdown.js';

const INTRODUCTION = `# Commands

This page lists every command, with its arguments and flags. \`breakpoint COMMAND --help\` prints the same text.
\`npm run docs\` generates the page from that help, so do not edit it by hand.`;

const SHARED_RULES = `Commands that take a long time also have \`--jobs\`, and commands that run tests have [\`--sandbox\`](security.md).
In a usage line, \`<name>\` is required, \`[name]\` is optional, and \`...\` means that you can give several.

A command prints its result on stdout. It prints progress, notices and errors on stderr. To add a stack trace to an
error, set \`BREAKPOINT_DEBUG=1\`.

| Exit code | Meaning |
|---|---|
| 0 | The command succeeded. |
| 2 | The command line or an input was wrong. |
| 1 | Something else failed. |
| 130 | You pressed Ctrl-C. |

If one repository fails, the command continues with the other repositories, and then exits with 1 or 2.

You can stop a command with Ctrl-C. The work that is finished stays in the workspace. Run the same command again to continue.`;

function flagTable(options: Option[]): string {
  const rows = options.map(({ flags, description, argChoices, defaultValue }) => {
    const choices = argChoices ? ` Choices: \`${argChoices.join('`, `')}\`.` : '';
    const byDefault = defaultValue === undefined ? '' : ` Default: \`${defaultValue}\`.`;
    return [`\`${flags}\``, asMarkdown(description) + choices + byDefault];
  });
  return table(['Flag', 'Meaning'], rows);
}

const shownFlags = (command: Command): Option[] =>
  command.options.filter(({ hidden, long }) => !hidden && long !== '--version');

function section(command: DocumentedCommand): string[] {
  const args = command.registeredArguments.map((arg) => [`\`${arg.name()}\``, asMarkdown(arg.description)]);
  const groups = groupBy(shownFlags(command), (option) => option.helpGroupHeading);
  return [
    `## ${command.name()}`,
    codeBlock('text', command.createHelp().commandUsage(command)),
    ...command
      .description()
      .split('\n\n')
      .map((paragraph) => wrapped(asMarkdown(paragraph))),
    codeBlock('sh', command.examples.map((example) => `breakpoint ${example}`).join('\n')),
    ...(args.length ? [table(['Argument', 'Meaning'], args)] : []),
    ...[...groups].flatMap(([heading, options]) => [
      ...(heading ? [asMarkdown(heading)] : []),
      flagTable(options),
    ]),
    `Read more in [${posix.basename(command.page)}](${posix.relative('reference', command.page)}).`,
  ];
}

export function commandsPage(): string {
  const contents = Object.entries(GROUPS).flatMap(([heading, commands]) =>
    commands.map((command, at) => [
      at === 0 ? heading.replace(/:$/, '') : '',
      linkToHeading(command.name()),
      command.summary(),
    ]),
  );
  const parts = [
    INTRODUCTION,
    table(['Topic', 'Command', 'What it does'], contents),
    '## What all commands share',
    flagTable(shownFlags(program)),
    SHARED_RULES,
    ...Object.values(GROUPS).flat().flatMap(section),
  ];
  return `${parts.join('\n\n')}\n`;
}
