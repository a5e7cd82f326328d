import { crc32 } from "node:zlib";

/** Seeded choices. Each actor has its own, so that timing does not change what it chooses. */
export class Random {
  #state: number;

  constructor(seed: number, actor: string) {
    this.#state = crc32(`${seed} ${actor}`) || 1;
  }

  /** From 0 up to but not including 1, by xorshift. */
  next(): number {
    this.#state ^= this.#state << 13;
    this.#state ^= this.#state >>> 17;
    this.#state ^= this.#state << 5;
    return (this.#state >>> 0) / 2 ** 32;
  }

  below(limit: number): number {
    return Math.floor(this.next() * limit);
  }

  chance(probability: number): boolean {
    return this.next() < probability;
  }

  pick<T>(items: readonly T[]): T {
    return items[this.below(items.length)];
  }
}
