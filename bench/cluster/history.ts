// What clients saw of a cluster, and the check of it against what the cluster holds in the end.

/** A series of writes by one writer, each with the next number. */
export class Series {
  /** By number: the system time of those that were acknowledged. Any other may or may not have happened. */
  readonly acknowledged = new Map<number, string | undefined>();
  /** What each read gave, and the newest write that was acknowledged before it began. */
  readonly reads: { floor: number; saw: number }[] = [];
  attempted = 0;
  newest = 0;
  readonly name: string;

  constructor(name: string) {
    this.name = name;
  }

  acknowledge(number: number, time?: string): void {
    this.acknowledged.set(number, time);
    this.newest = Math.max(this.newest, number);
  }

  /** `applied` has the writes that the cluster holds, in the order of their system times. */
  violations(applied: { number: number; time?: string }[]): string[] {
    const found: string[] = [];
    const places = new Map<number, number>();
    let last = 0;
    applied.forEach(({ number, time }, place) => {
      if (places.has(number)) found.push(`write ${number} is doubled`);
      if (!(number >= 1 && number <= this.attempted)) found.push(`write ${number} was never made`);
      places.set(number, place);
      if (!this.acknowledged.has(number)) return;
      if (number < last) found.push(`write ${number} came after write ${last}`);
      last = number;
      if ((this.acknowledged.get(number) ?? time) !== time) found.push(`write ${number} has another system time`);
    });
    for (const number of this.acknowledged.keys()) if (!places.has(number)) found.push(`write ${number} is lost`);
    for (const { floor, saw } of this.reads) {
      const isFresh = (places.get(saw) ?? -1) >= (places.get(floor) ?? 0);
      if (!isFresh) found.push(`a read after write ${floor} gave ${saw}`);
    }
    return found.map((text) => `${this.name}: ${text}`);
  }
}

export interface Tally {
  done: number;
  failed: number;
  longest: number;
  firstError?: string;
}

/** The calls that overlapped one fault. */
export class Phase {
  readonly reads: Tally = { done: 0, failed: 0, longest: 0 };
  readonly writes: Tally = { done: 0, failed: 0, longest: 0 };
  readonly name: string;
  /** Whether one replica of each shard lives throughout. */
  readonly mustServe: boolean;

  constructor(name: string, mustServe = true) {
    this.name = name;
    this.mustServe = mustServe;
  }
}
