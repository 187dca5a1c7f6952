// One version of the index, kept open for many readers. A sync replaces the index by renaming a new file, so the open
// file does not change.
import type { DuckDBInstance } from '@duckdb/node-api';
import { type Connection, sqlString } from '../connection.js';
import { duckdb } from '../duckdb.js';
import { rowsOf } from '../read.js';
import { EMPTY_INDEX } from '../schema.js';

export class Snapshot {
  readonly #kept = new Map<unknown, Promise<unknown>>();
  #readers = 0;
  #isRetired = false;

  private constructor(private readonly instance: DuckDBInstance) {}

  /** `database` is null if the workspace does not exist. The explorer's own tables go into the catalog `memory`. */
  static async open(database: string | null): Promise<Snapshot> {
    const instance = await duckdb.DuckDBInstance.create(':memory:', { temp_directory: '' });
    const connection = await instance.connect();
    try {
      await connection.run(`ATTACH ${sqlString(database ?? EMPTY_INDEX)} AS workspace (READ_ONLY)`);
    } catch (error) {
      instance.closeSync();
      throw error;
    } finally {
      connection.closeSync();
    }
    return new Snapshot(instance);
  }

  /** Keeps the snapshot open until `work` ends, even if `retire` is called before then. */
  async hold<T>(work: () => Promise<T>): Promise<T> {
    this.#readers++;
    try {
      return await work();
    } finally {
      if (--this.#readers === 0 && this.#isRetired) this.instance.closeSync();
    }
  }

  /** The caller must close the connection. */
  async connect(): Promise<Connection> {
    const index = await this.instance.connect();
    await index.run('USE workspace');
    return index;
  }

  withConnection<T>(work: (index: Connection) => Promise<T>): Promise<T> {
    return this.hold(async () => {
      const index = await this.connect();
      try {
        return await work(index);
      } finally {
        index.closeSync();
      }
    });
  }

  rows<Row>(sql: string, params?: Record<string, string | number | null>): Promise<Row[]> {
    return this.withConnection((index) => rowsOf<Row>(index, sql, params));
  }

  /** The values of a query's column `name`. */
  async names(sql: string): Promise<string[]> {
    return (await this.rows<{ name: string }>(sql)).map(({ name }) => name);
  }

  /** Calls `make` once for this snapshot and caches the result. A failure is not cached. */
  once<T>(make: (snapshot: Snapshot) => Promise<T>): Promise<T> {
    const made = (this.#kept.get(make) as Promise<T> | undefined) ?? make(this);
    this.#kept.set(make, made);
    made.catch(() => this.#kept.delete(make));
    return made;
  }

  retire(): void {
    this.#isRetired = true;
    if (this.#readers === 0) this.instance.closeSync();
  }
}
