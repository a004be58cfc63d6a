/** Seeded randomness: the same seed gives the same draws on every machine. */
export class Random {
  #state: number;

  constructor(seed: number) {
    this.#state = mix(seed);
  }

  /** Uniform in [0, 1). */
  next = (): number => {
    this.#state = (this.#state + 0x9e3779b9) | 0;
    return mix(this.#state) / 2 ** 32;
  };

  /** An integer from `min` to `max`, both included. */
  int(min: number, max: number): number {
    return min + Math.floor(this.next() * (max - min + 1));
  }

  chance(probability: number): boolean {
    return this.next() < probability;
  }

  /** One of the items, or undefined if there are none. */
  pick<const Item>(items: readonly [Item, ...Item[]]): Item;
  pick<Item>(items: Iterable<Item>): Item | undefined;
  pick<Item>(items: Iterable<Item>): Item | undefined {
    const all = [...items];
    return all[this.int(0, all.length - 1)];
  }

  /** A new seed, for a generator whose draws must not disturb this one's. */
  seed(): number {
    return this.int(0, 2 ** 32 - 1);
  }
}

/** SplitMix32's finaliser, so that neighbouring seeds give unrelated draws. */
function mix(value: number): number {
  const a = Math.imul(value ^ (value >>> 16), 0x21f0aaad);
  const b = Math.imul(a ^ (a >>> 15), 0x735a2d97);
  return (b ^ (b >>> 15)) >>> 0;
}
