import {
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  realpathSync,
  statSync,
  writeFileSync,
} from 'node:fs';
import { join, resolve } from 'node:path';
import { InputError, messageOf } from '../core/errors.js';
import type { RecordKind } from '../schema/subjects.js';
import { writeAtomically } from './atomic.js';

export const FORMAT = 1;
export const WORKSPACE_MARKER = 'breakpoint-workspace.json';
const FOLDERS = ['inbox', 'records', 'blobs', 'cache', 'locks'];

const DATABASE = 'breakpoint.duckdb';

/** Whether the workspace uses this name, at its top level, for its own data. */
export const isPartOfStore = (name: string): boolean =>
  [...FOLDERS, WORKSPACE_MARKER, DATABASE, 'copies', 'damaged', 'study-id', 'written'].includes(name);

/** The file that marks the folder as a workspace is damaged or missing. */
export class MarkerError extends InputError {
  override name = 'MarkerError';

  constructor(fault: string) {
    super(
      `${fault}. It should hold {"format":${FORMAT}}. To write it again, run "breakpoint doctor --repair".`,
    );
  }
}

/** A workspace's folder. If the folder does not exist, it reads as empty, and the first write creates it. */
export class Workspace {
  readonly root: string;
  /**
   * Called for each record that is read or stored through this object.
   * A worker uses it to decide which records to send back.
   */
  onRecord: ((kind: RecordKind, id: string) => void) | undefined;
  #exists = false;

  constructor(directory?: string, { isChecked = true } = {}) {
    this.root = resolve(directory || process.env.BREAKPOINT_WORKSPACE || '.breakpoint');
    if (!isChecked) return;
    if (existsSync(this.root) && !statSync(this.root).isDirectory()) {
      throw new InputError(`The workspace ${this.root} is a file. Pass a folder to --workspace.`);
    }
    // Without its marker, a workspace would read as empty.
    const hasData = ['inbox', 'records', 'blobs'].every((name) => existsSync(this.path(name)));
    if (this.exists()) this.#checkFormat();
    else if (hasData) throw new MarkerError(`${this.path(WORKSPACE_MARKER)} is missing`);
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
        `${this.root} is not a workspace, and it already contains "${taken}", a name that a workspace needs. Pass an empty folder to --workspace.`,
      );
    }
    this.writeMarker();
    if (present.length === 0) writeFileSync(this.path('.gitignore'), '*\n');
  }

  /** An environment's programs are found through PATH, in which a colon separates the folders. */
  checkCanHoldEnvironments(): void {
    if (realpathSync(this.root).includes(':'))
      throw new InputError(
        `Tests cannot run in the workspace ${this.root}, because a Python environment cannot have a colon in its path. Move the workspace to a path without a colon. Nothing in it is lost.`,
      );
  }

  writeMarker(): void {
    writeAtomically(this.path(WORKSPACE_MARKER), `${JSON.stringify({ format: FORMAT })}\n`, true);
  }

  #checkFormat(): void {
    const marker = this.path(WORKSPACE_MARKER);
    let format: unknown;
    try {
      format = (JSON.parse(readFileSync(marker, 'utf8')) as { format?: unknown }).format;
      if (typeof format !== 'number') throw new Error('it gives no format');
    } catch (error) {
      throw new MarkerError(`${marker} is damaged (${messageOf(error)})`);
    }
    if (format !== FORMAT) {
      throw new InputError(
        `The workspace ${this.root} has format ${String(format)}, and this release reads format ${FORMAT}. Upgrade breakpoint-workbench.`,
      );
    }
  }
}
