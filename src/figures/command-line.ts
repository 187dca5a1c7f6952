// The command that makes a figure again.
import { flagOf } from '../core/checks.js';
import { isObject } from '../core/collections.js';
import { shellWord } from '../core/wording.js';
import { DRAW_OPTIONS, type DrawOption, type DrawOptions } from './options.js';

function wordsOf(flag: string, value: unknown): string[] {
  if (value === undefined || value === false) return [];
  if (isObject(value))
    return Object.entries(value).flatMap(([old, name]) => [flag, `${old.replace(/[\\=]/g, '\\$&')}=${name}`]);
  const values = value === true ? [] : [value].flat();
  if (values.length === 0) return [flag];
  const texts = values.every((one) => typeof one === 'number') ? [values.join(',')] : values.map(String);
  return texts.flatMap((text) => (text.startsWith('-') ? [`${flag}=${text}`] : [flag, text]));
}

/** A line for a shell, with a flag for each option. */
export function commandLine(command: string[], options: object, args: readonly string[] = []): string {
  const flags = Object.entries(options).flatMap(([name, value]) => wordsOf(flagOf(name), value));
  // After "--", a name that starts with a dash is not taken for a flag.
  const words = args.some((arg) => arg.startsWith('-')) ? [...flags, '--', ...args] : [...args, ...flags];
  return ['breakpoint', ...command, ...words].map(shellWord).join(' ');
}

/**
 * The command does not name the workspace, because a path is of no use on another machine. `more` holds flags that do
 * not change the figure, such as `out`.
 */
export function plotCommand(figure: string, options: DrawOptions, more: object = {}): string {
  const names = (Object.keys(DRAW_OPTIONS) as DrawOption[]).filter((name) => name !== 'runs');
  const flags = Object.fromEntries(names.map((name) => [name, options[name]]));
  return commandLine(['plot', figure], { ...flags, ...more }, options.runs);
}
