// Flags that several commands share. Ranges are checked by the library.
import { InvalidArgumentError, Option } from 'commander';

export function toNumber(text: string): number {
  if (text.trim() === '' || Number.isNaN(Number(text))) throw new InvalidArgumentError('Give a number.');
  return Number(text);
}

export const repeated = (value: string, earlier: string[] = []): string[] => [...earlier, value];

function toParams(text: string, earlier: Record<string, string> = {}): Record<string, string> {
  const [, name, value = ''] = /^\$?(\w+)=(.*)$/s.exec(text) ?? [];
  if (!name) throw new InvalidArgumentError('Write it as NAME=VALUE.');
  return { ...earlier, [name]: value };
}

export const numberFlag = (flags: string, description: string): Option =>
  new Option(flags, description).argParser(toNumber);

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
