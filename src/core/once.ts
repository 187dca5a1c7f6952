/** Does each piece of work once, unless it fails or is forgotten. */
export class Once<T> {
  private known = new Map<string, Promise<T>>();
  private older = new Map<string, Promise<T>>();

  /** It remembers at least the `most` latest, and at most twice that many. */
  constructor(private readonly most = 100_000) {}

  run(key: string, work: () => Promise<T>): Promise<T> {
    const known = this.known.get(key);
    if (known) return known;
    const answer = this.older.get(key) ?? work();
    if (this.known.size >= this.most) [this.older, this.known] = [this.known, new Map()];
    this.known.set(key, answer);
    answer.catch(() => {
      this.known.delete(key);
      this.older.delete(key);
    });
    return answer;
  }
}
