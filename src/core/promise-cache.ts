import { LRUCache } from 'lru-cache';

/**
 * Runs the work for each key only once.
 * It forgets work that failed, and keeps only the `most` keys that were used most recently.
 */
export class PromiseCache<T> extends LRUCache<string, Promise<T>> {
  constructor(most = 100_000) {
    // The `max` option would allocate the memory for all entries at once.
    super({ maxSize: most, sizeCalculation: () => 1 });
  }

  run(key: string, work: () => Promise<T>): Promise<T> {
    const answer = this.get(key) ?? work();
    if (!this.has(key)) answer.catch(() => this.delete(key));
    this.set(key, answer);
    return answer;
  }
}
