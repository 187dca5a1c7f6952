// Flags that several commands share. The library checks that their values are in range.
import { InvalidArgumentError, Option } from 'commander';

export function toNumber(text: string): number {
  if (text.trim() === '' || Number.isNaN(Number(text))) throw new InvalidArgumentError('Give a number.');
  return Number(text);
}

function toParams(text: string, earlier: Record<string, string> = {}): Record<string, string> {
  const [, name, value = ''] = /^\$?(\w+)=(.*)$/s.exec(text) ?? [];
  if (!name) throw new InvalidArgumentError('Write it as NAME=VALUE.');
  return { ...earlier, [name]: value };
}

export const numberFlag = (flags: string, description: string): Option =>
  new Option(flags, description).argParser(toNumber);

/** A flag that may be given several times. `split` divides the text of each use into several values. */
export const listFlag = (
  flags: string,
  description: string,
  split = (text: string): string[] => [text],
): Option =>
  // If the flag's value is optional and was left out, commander passes true as the earlier value.
  new Option(flags, description).argParser((text: string, earlier: string[] | true = []) => [
    ...(earlier === true ? [] : earlier),
    ...split(text),
  ]);

/** Puts the flags under their own heading in the help. */
export const grouped = (heading: string, flags: Option[]): Option[] =>
  flags.map((flag) => flag.helpGroup(heading));

export const jobsFlag = (jobs = 'jobs'): Option =>
  numberFlag('--jobs <n>', `How many ${jobs} to run at the same time. Default: the number of cores.`);

export const paramFlag = (): Option =>
  new Option(
    '--param <name=value>',
    'The value of `$name` in the query. Repeat the flag for more. A missing or unused parameter is ' +
      'an error.',
  ).argParser(toParams);

export const queueFlags = (): Option[] => [
  new Option(
    '--queue <url>',
    'Send the jobs to workers through this Redis or Valkey server. Write `redis://HOST:PORT`, or ' +
      '`rediss://HOST:PORT` for TLS. Default: run every job on this machine.',
  ),
  new Option(
    '--store <place>',
    'With --queue, where the machines exchange files: `s3://BUCKET/PREFIX`, or a folder that every ' +
      'machine can reach. Default: the variable `BREAKPOINT_STORE`.',
  ),
];

export const sandboxFlag = (): Option =>
  new Option(
    '--sandbox <kind>',
    'The sandbox that code runs in: `auto`, `bubblewrap`, `landlock` or `none`. `auto` tries ' +
      'bubblewrap, then Landlock. With `none`, the code can use your files and network. Default: the ' +
      'variable `BREAKPOINT_SANDBOX`, or else `auto`.',
  );

export const encodingFlag = (): Option =>
  new Option('--encoding <name>', 'The encoding of a file that is not UTF-8, such as `windows-1251`.');
