import { z } from 'zod';
import { contentId } from '../core/ids.js';
import { type Member, memberSchema, type Stored } from '../core/records.js';
import { readBlob } from './blobs.js';
import type { Workspace } from './workspace.js';

export const setId = (name: string): string => contentId('set', name);

/** The rows of a set's query that it did not take. */
export const readReserve = (workspace: Workspace, { refill }: Stored<'set'>): Member[] =>
  refill ? z.array(memberSchema).parse(JSON.parse(readBlob(workspace, refill.reserve).toString())) : [];
