// One version of the index, held open for many readers. A sync renames a new file into place, and leaves this one be.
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

  /** `database` is null for a workspace that does not exist. Tables of our own go into the catalog `memory`. */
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

  /** Keeps the snapshot open for the length of `work`, even if it is retired meanwhile. */
  async hold<T>(work: () => Promise<T>): Promise<T> {
    this.#readers++;
    try {
      return await work();
    } finally {
      if (--this.#readers === 0 && this.#isRetired) this.instance.closeSync();
    }
  }

  /** The caller closes it. */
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

  /** Makes something once for this snapshot. A failure is not kept. */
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
