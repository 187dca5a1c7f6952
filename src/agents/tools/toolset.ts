// The sets of tools that an agent can be given.
import type { Trait } from '../../schema/agent.js';
import type { Attempt } from '../attempt.js';
import { bash } from './bash.js';
import { create } from './create.js';
import { finish } from './finish.js';
import { insert } from './insert.js';
import { listDirectory } from './list-directory.js';
import { listFileFunctions } from './list-file-functions.js';
import { readFile } from './read-file.js';
import { readFunction } from './read-function.js';
import { replaceFunction } from './replace-function.js';
import { saveFunctions } from './save-functions.js';
import { searchCode } from './search-code.js';
import { strReplace } from './str-replace.js';
import { submit } from './submit.js';
import { submitAttempt } from './submit-attempt.js';
import type { Tool } from './tool.js';
import { view } from './view.js';
import { viewRange } from './view-range.js';
import { writeFile } from './write-file.js';

export interface ToolSet {
  tools: Tool<Attempt>[];
  /** `submitOne` is used when the brief names exactly one function. `submitAny` is used otherwise. */
  submitOne: Tool<Attempt>;
  submitAny: Tool<Attempt>;
  /** The further tools for a region, where `submit` is always the tool that submits. */
  forRegions: Tool<Attempt>[];
}

export const READING_TOOLS: Tool[] = [listDirectory, searchCode, readFile, listFileFunctions, readFunction];

export const TOOL_SETS: Record<string, ToolSet> = {
  breakpoint: {
    tools: READING_TOOLS,
    submitOne: submitAttempt,
    submitAny: replaceFunction,
    forRegions: [viewRange, writeFile, saveFunctions, strReplace, replaceFunction],
  },
  swe: {
    tools: [view, viewRange, strReplace, create, insert, bash],
    submitOne: submit,
    submitAny: submit,
    forRegions: [],
  },
};

/** The set as it is for a problem with these traits. */
export function withTraits(set: ToolSet, traits: readonly Trait[]): ToolSet {
  const { tools, forRegions } = set;
  const last = traits.includes('unseen_tests') ? [finish] : [];
  return traits.includes('region')
    ? { ...set, tools: [...tools, ...forRegions, ...last], submitOne: submit, submitAny: submit }
    : { ...set, tools: [...tools, ...last] };
}

export const toolsOf = ({ tools, submitOne, submitAny }: ToolSet): Tool<Attempt>[] => [
  ...new Set([...tools, submitOne, submitAny]),
];

const ALL_TOOLS: Tool<Attempt>[] = Object.values(TOOL_SETS).flatMap(toolsOf);

/** A call to one of these tools is recorded as dangerous even if the tool was not offered. */
export const DANGEROUS_TOOLS: string[] = ALL_TOOLS.flatMap(({ dangerous, schema }) =>
  dangerous ? schema.name : [],
);
