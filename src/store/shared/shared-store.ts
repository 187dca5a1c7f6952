export interface SharedStore {
  /** It contains no password, so it is safe to show and to send to a worker. */
  address: string;
  get(key: string): Promise<Buffer | undefined>;
  has(key: string): Promise<boolean>;
  /** A reader sees either the old content or all of the new content. */
  put(key: string, content: Buffer): Promise<void>;
}
