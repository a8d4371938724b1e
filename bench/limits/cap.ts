// Watches the processes that a trial starts, and kills them if they take too much.
// A limit on address space would not do: thread stacks and allocators reserve far more than they use.
import * as fs from "node:fs";

/** command.py, of which background processes stay descendants. */
const adopter = Number(process.env.CODELORE_ADOPTER ?? process.pid);

function read(file: string): string {
  try {
    return fs.readFileSync(file, "utf8");
  } catch {
    return "";
  }
}

function descendants(pid: number): number[] {
  const tasks = fs.globSync(`/proc/${pid}/task/*/children`);
  const children = tasks.flatMap((file) => read(file).split(" ").filter(Boolean).map(Number));
  return children.flatMap((child) => [child, ...descendants(child)]);
}

// The kernel keeps each process's peak, so nothing between two looks is missed.
function peakOf(pid: number): number {
  return 1024 * Number(/VmHWM:\s*(\d+)/.exec(read(`/proc/${pid}/status`))?.[1] ?? 0);
}

function killAll(pids: number[]): void {
  for (const pid of pids) {
    try {
      process.kill(pid, "SIGKILL");
    } catch {
      // It has just ended.
    }
  }
}

export class Cap {
  peakBytes = 0;
  /** Rejects when the memory is exceeded, and never resolves. */
  readonly exceeded: Promise<never>;
  private timer?: NodeJS.Timeout;
  private readonly deadline: AbortSignal;
  private readonly earlier = new Set(descendants(adopter));
  private readonly watched = () => descendants(adopter).filter((pid) => !this.earlier.has(pid));
  private readonly kill = () => killAll(this.watched());

  constructor(mostBytes: number, deadline: AbortSignal) {
    this.deadline = deadline;
    deadline.addEventListener("abort", this.kill);
    this.exceeded = new Promise((_, reject) => {
      this.timer = setInterval(() => {
        const bytes = this.watched().reduce((sum, pid) => sum + peakOf(pid), 0);
        this.peakBytes = Math.max(this.peakBytes, bytes);
        if (bytes <= mostBytes) return;
        reject(new Error(`it took ${bytes} bytes of memory`));
        this.kill();
      }, 100);
    });
  }

  end(): void {
    clearInterval(this.timer);
    this.deadline.removeEventListener("abort", this.kill);
  }
}
