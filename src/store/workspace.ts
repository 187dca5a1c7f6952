import { existsSync, mkdirSync, readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { InputError, messageOf } from '../core/errors.js';
import type { RecordKind } from '../schema/subjects.js';
import { writeAtomically } from './atomic.js';

export const FORMAT = 1;
export const WORKSPACE_MARKER = 'breakpoint-workspace.json';
const FOLDERS = ['inbox', 'records', 'blobs', 'cache', 'locks'];

const DATABASE = 'breakpoint.duckdb';

/** Whether a file or folder of this name, at the top of a workspace, is the workspace's own. */
export const isPartOfStore = (name: string): boolean =>
  [...FOLDERS, WORKSPACE_MARKER, DATABASE, 'study-id', 'written'].includes(name);

/** A workspace's folder. One that does not exist reads as empty, and is made by the first write. */
export class Workspace {
  readonly root: string;
  /** Told of each record that is found or stored through this object. A worker returns those. */
  onRecord: ((kind: RecordKind, id: string) => void) | undefined;
  #exists = false;

  constructor(directory?: string) {
    this.root = resolve(directory || process.env.BREAKPOINT_WORKSPACE || '.breakpoint');
    if (existsSync(this.root) && !statSync(this.root).isDirectory()) {
      throw new InputError(`The workspace ${this.root} is a file. Pass a folder to --workspace.`);
    }
    if (this.exists()) this.#checkFormat();
  }

  get database(): string {
    return this.path(DATABASE);
  }

  path(...parts: string[]): string {
    return join(this.root, ...parts);
  }

  exists(): boolean {
    this.#exists ||= existsSync(this.path(WORKSPACE_MARKER));
    return this.#exists;
  }

  create(): void {
    if (this.exists()) return;
    mkdirSync(this.root, { recursive: true });
    const present = readdirSync(this.root);
    const taken = present.find((name) => FOLDERS.includes(name));
    if (taken && !this.exists()) {
      throw new InputError(
        `${this.root} is not a workspace, and already holds "${taken}". Pass an empty folder to --workspace.`,
      );
    }
    writeAtomically(this.path(WORKSPACE_MARKER), `${JSON.stringify({ format: FORMAT })}\n`, true);
    if (present.length === 0) writeFileSync(this.path('.gitignore'), '*\n');
  }

  #checkFormat(): void {
    const marker = this.path(WORKSPACE_MARKER);
    let format: unknown;
    try {
      format = (JSON.parse(readFileSync(marker, 'utf8')) as { format?: unknown }).format;
    } catch (error) {
      throw new InputError(
        `${marker} is damaged (${messageOf(error)}). It should hold {"format":${FORMAT}}.`,
      );
    }
    if (format !== FORMAT) {
      throw new InputError(
        `The workspace ${this.root} has format ${String(format)}, and this release reads format ${FORMAT}. Upgrade breakpoint-workbench.`,
      );
    }
  }
}
