// Reads a JSON list of texts from stdin, and prints the list of their sizes in o200k_base tokens.
import { text } from "node:stream/consumers";

import { getEncoding } from "js-tiktoken";

const encoding = getEncoding("o200k_base");
const texts = JSON.parse(await text(process.stdin)) as string[];
console.log(JSON.stringify(texts.map((each) => encoding.encode(each, [], []).length)));
