export interface SharedStore {
  /** Safe to show, and to send to a worker. */
  address: string;
  get(key: string): Promise<Buffer | undefined>;
  has(key: string): Promise<boolean>;
  /** A reader sees the old content or the whole new one. */
  put(key: string, content: Buffer): Promise<void>;
}
