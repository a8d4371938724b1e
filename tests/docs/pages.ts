// The project's Markdown pages, and the `codelore` commands in them and in --help.
import * as fs from "node:fs";
import * as path from "node:path";
import { root } from "../support/dev.ts";

export const pages = fs.globSync(["README.md", "docs/**/*.md", "clients/*/README.md"], { cwd: root }).sort();

export const read = (page: string) => fs.readFileSync(path.join(root, page), "utf8");

const fenced = /^ *```(\w*)\n([^]*?)^ *```$/gm;

export const withoutCode = (text: string) => text.replace(fenced, "");

/** Each simple command with its variables and redirections, but not what it is piped into. */
export function commandsIn(script: string): string[] {
  const word = String.raw`(?:'[^']*'|"[^"]*"|[^\s'"|&;()#])+`;
  const command = new RegExp(String.raw`(?<=^ *|[$&|] |\$\()(?:[A-Z_]+=${word} )*codelore(?: +${word})+`, "gm");
  return script.replace(/\\\n */g, "").match(command) ?? [];
}

/** Those of the page's blocks in these languages, in order. */
export function commandsOfBlocks(page: string, ...languages: string[]): string[] {
  return [...read(page).matchAll(fenced)].flatMap(([, language, code]) => (languages.includes(language) ? commandsIn(code) : []));
}

/** Those in running text, which may have placeholders and [optional parts]. */
export function commandsMentioned(page: string): string[] {
  const spans = withoutCode(read(page)).match(/(?<=`)codelore [^`]+(?=`)/g) ?? [];
  return spans.flatMap((span) => commandsIn(span.replace(/\s+/g, " ").replace(/ (COMMAND|ARGS|--server$)|[[\]]|\.\.\./g, "")));
}
