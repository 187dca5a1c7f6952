// Decides which hosts a command may reach. These are the host of its model and the hosts that the user allows.
import { InputError } from '../../core/errors.js';
import { hasPort, hostOfUrl, isOnThisMachine } from '../../sandbox/hosts.js';
import type { Sandbox } from '../../sandbox/sandbox.js';
import type { CommandSettings } from '../../schema/agent.js';
import type { AgentOptions } from '../kinds/kind.js';

/** The default host of each provider, keyed by the prefix of its variables, such as OPENAI in OPENAI_API_KEY. */
const PROVIDER_HOSTS: Record<string, string> = {
  ANTHROPIC: 'api.anthropic.com',
  CEREBRAS: 'api.cerebras.ai',
  CLAUDE_CODE: 'api.anthropic.com',
  CODEX: 'api.openai.com',
  DEEPSEEK: 'api.deepseek.com',
  FIREWORKS: 'api.fireworks.ai',
  GEMINI: 'generativelanguage.googleapis.com',
  GOOGLE: 'generativelanguage.googleapis.com',
  GROQ: 'api.groq.com',
  MISTRAL: 'api.mistral.ai',
  MOONSHOT: 'api.moonshot.ai',
  OPENAI: 'api.openai.com',
  OPENROUTER: 'openrouter.ai',
  TOGETHER: 'api.together.xyz',
  TOGETHERAI: 'api.together.xyz',
  XAI: 'api.x.ai',
};
const PROVIDER_KEY = /^(.*?)(_AI)?_(API_KEY|O?AUTH_TOKEN)$/;
const NAMES_ENDPOINT =
  /BASE_?UR[LI]|API_(BASE|URL|HOST)|ENDPOINT|(^|_)(AGENT|MODEL|LLM|LITELLM|OLLAMA|VLLM|OPENAI|ANTHROPIC|INFERENCE)_/i;
/**
 * Variables with these names point to a service that may have the package under test, or to a proxy that reaches any
 * host.
 */
const NAMES_OTHER_SERVICE =
  /(^|_)(PIP|UV|PYPI|NPM|CONDA|POETRY|INDEX|REGISTRY|MIRROR|GIT|GITHUB|GITLAB|GH|REPO|DOCS?|S3|HTTPS?_PROXY)(_|$)/i;
export const SERVES_CODE =
  /(^|\.)(pypi\.org|pythonhosted\.org|github(usercontent)?\.com|gitlab\.com|anaconda\.org)(:|$)/;

/** The HOST:PORT in a variable whose name suggests a model's endpoint. OLLAMA_HOST is often given without http://. */
function endpointIn(name: string): string | undefined {
  const value = process.env[name]?.trim() ?? '';
  if (!NAMES_ENDPOINT.test(name) || NAMES_OTHER_SERVICE.test(name)) return undefined;
  if (name === 'OLLAMA_HOST' && !value.includes('://'))
    return hostOfUrl(`http://${hasPort(value) ? value : `${value}:11434`}`);
  return hostOfUrl(value);
}

/** Passing a provider's key allows its default host, unless another variable of that provider names an endpoint. */
function hostsImpliedBy(variables: string[]): string[] {
  return variables.flatMap((name) => {
    const provider = PROVIDER_KEY.exec(name)?.[1] ?? '';
    const isMoved = variables.some((other) => other.startsWith(`${provider}_`) && endpointIn(other));
    return (
      endpointIn(name) ?? (PROVIDER_HOSTS[provider] && !isMoved ? `${PROVIDER_HOSTS[provider]}:443` : [])
    );
  });
}

function checkedHost(given: string): string {
  const isBare = /^([\p{L}\d_][\p{L}\d_.-]*|\[[\da-f:]+\])(:\d+)?$/iu.test(given);
  const host = hostOfUrl(isBare ? `http://${given}` : given);
  if (host) return isBare && !hasPort(given) ? host.replace(/:80$/, '') : host;
  throw new InputError(
    "--allow-host takes one host's whole name, with or without a port, such as api.example.com or localhost:8000.",
  );
}

/** The part of a command's settings that says what it may reach. */
export function networkSettings(options: AgentOptions): Pick<CommandSettings, 'network' | 'hosts'> {
  const { network, openNetwork, allowHost = [], baseUrl } = options;
  const flags = [
    network === false && '--no-network',
    openNetwork && '--open-network',
    allowHost.length && '--allow-host',
  ];
  if (flags.filter(Boolean).length > 1)
    throw new InputError(
      `${flags.filter(Boolean).join(' and ')} contradict each other. Give only one of them.`,
    );
  if (openNetwork || network === false) return { network: openNetwork === true };
  const endpoint = baseUrl === undefined ? [] : hostOfUrl(baseUrl);
  if (!endpoint) throw new InputError('--base-url must start with http:// or https://.');
  return { network: false, hosts: [...new Set([endpoint, allowHost.map(checkedHost)].flat())].sort() };
}

/**
 * Undefined if the command has no network or the whole network. Variables are read each time, since their values are
 * never stored.
 */
export const allowedHosts = ({ hosts, variables }: CommandSettings): string[] | undefined =>
  hosts && [...new Set([...hosts, ...hostsImpliedBy(variables)])];

/** The flags for a command that could download the original code, or could get it from "breakpoint serve". */
export function networkFlags(settings: CommandSettings): string[] {
  if (settings.network) return ['open_network'];
  const wide = allowedHosts(settings)?.filter(
    (host) => SERVES_CODE.test(host) || (isOnThisMachine(host) && !hasPort(host)),
  );
  return wide?.map((host) => `open_network: ${host}`) ?? [];
}

/** Refuses a command whose network this sandbox cannot restrict, and returns what the user should know. */
export function checkNetwork(settings: CommandSettings, sandbox: Sandbox): string[] {
  const hosts = allowedHosts(settings);
  const open =
    'To give the command the whole network, pass --open-network. The problems that it solves will then not count as solved_safely.';
  if (settings.network) return [];
  if (sandbox === 'none') {
    throw new InputError(
      hosts
        ? `Without a sandbox, nothing keeps a command from downloading the original code. ${open}`
        : '--no-network needs the sandbox. Remove either --no-network or --sandbox none.',
    );
  }
  if (sandbox !== 'bubblewrap' && hosts?.length) {
    throw new InputError(
      `The Landlock sandbox cannot limit a command to ${hosts.join(', ')}, so the command could download the original code. Only the bubblewrap sandbox can limit hosts. Run "breakpoint doctor" to see how to install bubblewrap. ${open}`,
    );
  }
  if (!hosts) return [];
  return [
    `The command can reach ${hosts.length ? `only ${hosts.join(', ')}` : 'no host'}. If its model is on another host, add --allow-host HOST:PORT.`,
    ...networkFlags(settings).map(
      (flag) =>
        `The command could get the original code from an allowed host, so its attempts are flagged as "${flag}".`,
    ),
  ];
}
