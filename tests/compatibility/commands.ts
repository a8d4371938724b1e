// The commands and their options, as --help and shell completion tell them, and what a change to them breaks.
import { execFile } from "node:child_process";
import { promisify } from "node:util";
import { binary } from "../support/sandbox.ts";

export interface Option {
  takes: "nothing" | "a value" | "a list";
  choices?: string[];
}

export interface Command {
  arguments: { required: boolean; choices?: string[] }[];
  options: Record<string, Option>;
}

/** By name, such as "token create". The program itself is "codelore", and its options hold for all. */
export type Commands = Record<string, Command>;

const PROGRAM = "codelore";
/** Placeholders that have no choices. Asking about each would start the program twice as often. */
const OPEN_VALUE = / (N|BYTES|CODE|CURSOR|DIR|FILE|ID|LABEL|NAME|REV|TEXT|TIME|URL|0\.\.1|\S*HOST\S*)(\.\.\.)?$/;

async function linesOf(args: string[]): Promise<string[]> {
  return (await promisify(execFile)(binary, args, { env: {} })).stdout.trimEnd().split("\n");
}

async function choicesAfter(words: string[]): Promise<{ choices?: string[] }> {
  const [kind, ...lines] = await linesOf(["__complete", ...words, ""]);
  const choices = lines.map((line) => line.split("\t")[0]).filter((word) => !word.startsWith("-"));
  return kind === "words" && choices.length > 0 ? { choices } : {};
}

async function readCommand(words: string[], commands: Commands): Promise<void> {
  const command: Command = { arguments: [], options: {} };
  commands[words.join(" ") || PROGRAM] = command;
  const subcommands: string[] = [];
  let heading = "";
  for (const line of await linesOf([...words, "--help"])) {
    if (line.startsWith("usage: ")) {
      const placeholders = line.split(" ").slice(2 + words.length).filter((word) => !/OPTIONS|COMMAND|ARGUMENTS/.test(word));
      for (const [i, placeholder] of placeholders.entries()) {
        command.arguments.push({ required: !placeholder.startsWith("["), ...(i === 0 && (await choicesAfter(words))) });
      }
    }
    if (/^\S/.test(line)) heading = line;
    const term = /^ {2}(\S.*?)( {2}|$)/.exec(line)?.[1];
    if (!term || heading.startsWith("Examples")) continue;
    if (!heading.startsWith("Options")) subcommands.push(term.split(" ")[0]);
    if (!term.startsWith("-")) continue;
    const names = term.match(/(?<=^|, )--?[\w-]+/g)!;
    // "--tools SET,..." is one value with commas in it.
    const takes = term === names.join(", ") ? "nothing" : /[^,]\.\.\.$/.test(term) ? "a list" : "a value";
    const isOpen = takes === "nothing" || OPEN_VALUE.test(term);
    for (const name of names) command.options[name] = { takes, ...(!isOpen && (await choicesAfter([...words, name]))) };
  }
  await Promise.all(subcommands.map((name) => readCommand([...words, name], commands)));
}

export async function readCommands(): Promise<Commands> {
  const commands: Commands = {};
  await readCommand([], commands);
  return Object.fromEntries(Object.keys(commands).sort().map((name) => [name, commands[name]]));
}

function* lostChoices(where: string, before?: string[], now?: string[]): Generator<string> {
  for (const choice of before ?? []) if (!now?.includes(choice)) yield `${where} no longer takes ${choice}`;
}

export function* commandBreaks(released: Commands, present: Commands): Generator<string> {
  for (const [name, before] of Object.entries(released)) {
    const now = present[name];
    if (!now) {
      yield `the command ${name} is gone`;
      continue;
    }
    for (const [flag, { takes, choices }] of Object.entries(before.options)) {
      const option = now.options[flag] ?? present[PROGRAM].options[flag];
      if (!option) yield `${name} ${flag} is gone`;
      else if (option.takes !== takes) yield `${name} ${flag} took ${takes}, and now takes ${option.takes}`;
      else yield* lostChoices(`${name} ${flag}`, choices, option.choices);
    }
    for (const flag of Object.keys(now.options)) {
      if (!before.options[flag] && released[PROGRAM].options[flag]) yield `${name} ${flag} hides the option of all commands`;
    }
    for (let i = 0; i < Math.max(before.arguments.length, now.arguments.length); i++) {
      const where = `argument ${i + 1} of ${name}`;
      if (!now.arguments[i]) yield `${where} is gone`;
      else if (now.arguments[i].required && !before.arguments[i]?.required) yield `${where} is now required`;
      else yield* lostChoices(where, before.arguments[i]?.choices, now.arguments[i].choices);
    }
  }
}
