// Hosts that a confined program may reach. Each is written as HOST, for all its ports, or as HOST:PORT.

const THIS_MACHINE = /^(localhost|127\.0\.0\.1|0\.0\.0\.0|\[::1\])$/;

function partsOf(host: string): { name: string; port: string | undefined } {
  const [, name = '', port] = /^(.*?)\.?(?::(\d+))?$/.exec(host.toLowerCase()) ?? [];
  return { name: THIS_MACHINE.test(name) ? 'localhost' : name, port };
}

/** The HOST:PORT of an http or https URL. */
export function hostOfUrl(text: string): string | undefined {
  const url = URL.canParse(text) ? new URL(text) : undefined;
  if (url?.protocol !== 'http:' && url?.protocol !== 'https:') return undefined;
  return `${url.hostname}:${url.port || (url.protocol === 'http:' ? 80 : 443)}`;
}

export const isOnThisMachine = (host: string): boolean => /^(localhost|127[\d.]+)$/.test(partsOf(host).name);

export const hasPort = (host: string): boolean => partsOf(host).port !== undefined;

export function isAllowed(allowed: string[], host: string): boolean {
  const asked = partsOf(host);
  return allowed
    .map(partsOf)
    .some(({ name, port = asked.port }) => name === asked.name && port === asked.port);
}
