// Splits source into coloured pieces. Prism only finds the tokens: no text becomes markup.
import Prism from "prismjs";
import "prismjs/components/prism-bash.js";
import "prismjs/components/prism-c.js";
import "prismjs/components/prism-cpp.js";
import "prismjs/components/prism-csharp.js";
import "prismjs/components/prism-go.js";
import "prismjs/components/prism-java.js";
import "prismjs/components/prism-json.js";
import "prismjs/components/prism-kotlin.js";
import "prismjs/components/prism-markup-templating.js";
import "prismjs/components/prism-php.js";
import "prismjs/components/prism-python.js";
import "prismjs/components/prism-ruby.js";
import "prismjs/components/prism-rust.js";
import "prismjs/components/prism-swift.js";
import "prismjs/components/prism-toml.js";
import "prismjs/components/prism-typescript.js";
import "prismjs/components/prism-yaml.js";

Prism.manual = true;

export interface Piece {
  text: string;
  /** Prism's name for the token, such as "keyword". Empty for plain text. */
  type: string;
}

// Other endings are the names of their grammars already.
const endings = {
  cpp: ["cc", "cxx", "h", "hh", "hpp", "hxx"],
  javascript: ["cjs", "jsx", "mjs"],
  python: ["pyi", "pyw"],
  rust: ["rs"],
  typescript: ["cts", "mts", "tsx"],
};

// Grammars are regular expressions, which generated or minified text can keep busy for long.
const maxLineLength = 1000;
const maxLength = 200_000;

function grammarOf(path: string): Prism.Grammar | undefined {
  const ending = path.slice(path.lastIndexOf(".") + 1).toLowerCase();
  const name = Object.entries(endings).find(([, list]) => list.includes(ending))?.[0] ?? ending;
  const grammar = Object.hasOwn(Prism.languages, name) && Prism.languages[name];
  return typeof grammar === "object" ? grammar : undefined;
}

/** Gives the pieces of each line. */
export function highlight(lines: string[], path: string): Piece[][] {
  const text = lines.join("\n");
  const grammar = grammarOf(path);
  if (!grammar || text.length > maxLength || lines.some((line) => line.length > maxLineLength)) {
    return lines.map((line) => [{ text: line, type: "" }]);
  }
  const pieces: Piece[][] = [[]];
  function add(stream: Prism.TokenStream, type: string): void {
    if (Array.isArray(stream)) return stream.forEach((token) => add(token, type));
    if (typeof stream !== "string")
      return add(stream.content, [stream.type, stream.alias ?? []].flat().at(-1)!);
    stream.split("\n").forEach((part, index) => {
      if (index > 0) pieces.push([]);
      if (part) pieces.at(-1)!.push({ text: part, type });
    });
  }
  add(Prism.tokenize(text, grammar), "");
  return pieces;
}
