export function normalName(name: string): string {
  return name.toLowerCase().replace(/[-_.]+/g, '-');
}

/** 5.2, 5.2.0 and v5.2 are one version, as are 1.0-RC1 and 1.0rc1. */
export function normalVersion(version: string): string {
  const [, release = '', suffix = ''] = /^v?([\d!.]*\d)?(.*)$/.exec(version.toLowerCase()) ?? [];
  return release.replace(/(\.0+)+$/, '').replace(/\b0+(?=\d)/g, '') + suffix.replace(/[-_.]/g, '');
}
