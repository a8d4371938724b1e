// The questions whose answers are recorded beside a stored data folder, and how a later answer is held to them.
import assert from "node:assert/strict";

/** A command's arguments, to which --json is added; or a GET of the REST API, from after "/api/v1/". */
export type Question = string[] | string;
export type Ask = (question: Question) => Promise<unknown>;

export interface Recorded {
  question: Question;
  answer: unknown;
  /** It is about a past that retention ends, at the first collection. */
  expires?: true;
}

// They depend on the day, on ranking, on the machine, or on what was asked before.
const PASSING = ["moment", "relevance", "score", "coverage", "elapsedMicros", "byMeaning"];

export async function record(ask: Ask, questions: Question[], more: Partial<Recorded> = {}): Promise<Recorded[]> {
  const recorded: Recorded[] = [];
  for (const question of questions) {
    const text = JSON.stringify(await ask(question), (key, value: unknown) => (PASSING.includes(key) ? undefined : value));
    recorded.push({ question, answer: JSON.parse(text), ...more });
  }
  return recorded;
}

/** `answer` without the members that `recorded` lacks, which a later version may have added. */
function narrowed(answer: unknown, recorded: unknown): unknown {
  if (Array.isArray(answer) && Array.isArray(recorded)) return answer.map((item, i) => narrowed(item, recorded[i]));
  if (!isObject(answer) || !isObject(recorded)) return answer;
  return Object.fromEntries(Object.keys(recorded).map((key) => [key, narrowed(answer[key], recorded[key])]));
}

const isObject = (value: unknown): value is Record<string, unknown> => value?.constructor === Object;

export function assertAsRecorded(answer: unknown, { question, answer: recorded }: Recorded): void {
  assert.deepEqual({ question, answer: narrowed(answer, recorded) }, { question, answer: recorded });
}
