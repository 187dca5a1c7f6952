import { LRUCache } from 'lru-cache';

/** Does each piece of work once, unless it fails or is older than the `most` latest. */
export class PromiseCache<T> extends LRUCache<string, Promise<T>> {
  constructor(most = 100_000) {
    // `max` would set aside the memory for all of them at once.
    super({ maxSize: most, sizeCalculation: () => 1 });
  }

  run(key: string, work: () => Promise<T>): Promise<T> {
    const answer = this.get(key) ?? work();
    if (!this.has(key)) answer.catch(() => this.delete(key));
    this.set(key, answer);
    return answer;
  }
}
