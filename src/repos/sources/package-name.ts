// The names and versions of packages, as PEP 503 and PEP 440 define them.

export function normalName(name: string): string {
  return name.toLowerCase().replace(/[-_.]+/g, '-');
}

const VERSION = new RegExp(
  [
    String.raw`^v?(?:(?<epoch>\d+)!)?(?<release>\d+(?:\.\d+)*)`,
    String.raw`(?:[-_.]?(?<stage>alpha|a|beta|b|preview|pre|c|rc)[-_.]?(?<pre>\d*))?`,
    String.raw`(?:-(?<barePost>\d+)|[-_.]?(?:post|rev|r)[-_.]?(?<post>\d*))?`,
    String.raw`(?:[-_.]?dev[-_.]?(?<dev>\d*))?`,
    String.raw`(?:\+(?<local>[a-z0-9]+(?:[-_.][a-z0-9]+)*))?(?<rest>.*)$`,
  ].join(''),
);
const STAGES = ['a', 'b', 'rc'];

interface Version {
  /** The epoch, and then the release's numbers without the zeros at their end. */
  numbers: number[];
  /** The position in `STAGES`, and the number after it. */
  pre: [number, number] | undefined;
  post: number | undefined;
  dev: number | undefined;
  local: string | undefined;
  /** Text that PEP 440 does not allow. Some old releases have it. */
  rest: string;
}

function parse(text: string): Version {
  const lower = text.trim().toLowerCase();
  const parts: Record<string, string | undefined> = VERSION.exec(lower)?.groups ?? { rest: lower };
  const { epoch = '0', release = '0', stage, pre, barePost, post, dev, local, rest = '' } = parts;
  const number = (digits: string | undefined): number | undefined =>
    digits === undefined ? undefined : Number(digits);
  return {
    numbers: [epoch, ...release.replace(/(\.0+)+$/, '').split('.')].map(Number),
    pre: stage ? [stage[0] === 'a' ? 0 : stage[0] === 'b' ? 1 : 2, Number(pre)] : undefined,
    post: number(barePost ?? post),
    dev: number(dev),
    local: local?.replace(/[-_]/g, '.').replace(/\b0+(?=\d+\b)/g, ''),
    rest,
  };
}

/** 5.2, 5.2.0 and v5.2 are one version. So are 1.0-RC1 and 1.0c1, and 2.1-1 and 2.1.post1. */
export function normalVersion(version: string): string {
  const { numbers, pre, post, dev, local, rest } = parse(version);
  if (rest) return version.toLowerCase();
  const [epoch, ...release] = numbers;
  return [
    epoch ? `${epoch}!` : '',
    release.join('.'),
    pre ? `${STAGES[pre[0]]}${pre[1]}` : '',
    post === undefined ? '' : `.post${post}`,
    dev === undefined ? '' : `.dev${dev}`,
    local ? `+${local}` : '',
  ].join('');
}

export function isPreRelease(version: string): boolean {
  const { pre, dev } = parse(version);
  return pre !== undefined || dev !== undefined;
}

/** Whether two versions have the same numbers, as 2.0 and 2.0.0rc1 do. */
export const hasSameNumbers = (a: string, b: string): boolean =>
  parse(a).numbers.join() === parse(b).numbers.join();

function compareNumbers(a: number[], b: number[]): number {
  const at = (a.length < b.length ? b : a).findIndex((_, place) => (a[place] ?? 0) !== (b[place] ?? 0));
  return at < 0 ? 0 : (a[at] ?? 0) < (b[at] ?? 0) ? -1 : 1;
}

/** Orders 1.0.dev1, 1.0a1, 1.0rc1, 1.0, 1.0.post1 and 1.1 in that way. A label after + is ignored. */
export function compareVersions(a: string, b: string): number {
  const suffixOf = ({ pre, post, dev }: Version): number[] => [
    ...(pre ?? [post === undefined && dev !== undefined ? -1 : STAGES.length, 0]),
    post ?? -1,
    dev ?? Number.POSITIVE_INFINITY,
  ];
  const [one, other] = [parse(a), parse(b)];
  return compareNumbers(one.numbers, other.numbers) || compareNumbers(suffixOf(one), suffixOf(other));
}
