// The trial of each row of docs/limits.md, by the row's name.
import { codeTrials } from "./code.ts";
import { cypherTrials } from "./cypher.ts";
import { knowledgeTrials } from "./knowledge.ts";
import type { Trials } from "./lab.ts";
import { questionTrials } from "./questions.ts";
import { serverTrials } from "./server.ts";

export const trials: Trials = { ...codeTrials, ...questionTrials, ...cypherTrials, ...knowledgeTrials, ...serverTrials };
