/** Prints a Markdown table, ready for the docs. */
export function printTable(header: string[], rows: (string | number)[][]): void {
  const line = (cells: (string | number)[]) => `| ${cells.join(" | ")} |`;
  console.log([line(header), `|${"---|".repeat(header.length)}`, ...rows.map(line), ""].join("\n"));
}
