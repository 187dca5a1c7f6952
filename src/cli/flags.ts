// Flags that several commands share. Ranges are checked by the library.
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

/** A flag that may be given several times. `split` makes several values of each. */
export const listFlag = (
  flags: string,
  description: string,
  split = (text: string): string[] => [text],
): Option =>
  // One whose value is optional, and was left out, arrives as true.
  new Option(flags, description).argParser((text: string, earlier: string[] | true = []) => [
    ...(earlier === true ? [] : earlier),
    ...split(text),
  ]);

export const jobsFlag = (): Option => numberFlag('--jobs <n>', 'jobs at once (default: the number of cores)');

export const paramFlag = (): Option =>
  new Option('--param <name=value>', "a value for the query's $name; repeat for more").argParser(toParams);

export const queueFlags = (): Option[] => [
  new Option('--queue <url>', 'hand the jobs to workers, through this Redis: redis://HOST:PORT'),
  new Option(
    '--store <place>',
    'with --queue: s3://BUCKET/PREFIX or a shared folder (default: BREAKPOINT_STORE)',
  ),
];

export const sandboxFlag = (): Option =>
  new Option('--sandbox <kind>', 'auto (default), bubblewrap, landlock, or none to run code unconfined');
