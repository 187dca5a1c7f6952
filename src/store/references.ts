// Which blobs a record rests on.
import { existsSync } from 'node:fs';
import { blobPath, readBlob } from './blobs.js';
import type { Workspace } from './workspace.js';

const hashesIn = (text: string): string[] => text.match(/(?<=")[0-9a-f]{64}(?=")/g) ?? [];

/** Any field that holds the hash of a stored blob names it. A snapshot names its files in turn. */
export function blobsOf(workspace: Workspace, body: object): string[] {
  const { snapshot } = body as { snapshot?: string };
  const files = snapshot ? hashesIn(readBlob(workspace, snapshot).toString()) : [];
  const named = hashesIn(JSON.stringify(body)).filter((hash) => existsSync(blobPath(workspace, hash)));
  return [...new Set([...named, ...files])];
}
