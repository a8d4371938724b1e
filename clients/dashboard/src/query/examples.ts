/** Each is a name, a query, and how its result is best shown. They suit any repository. */
export const examples: [name: string, cypher: string, show: "" | "graph"][] = [
  [
    "Most called functions",
    `MATCH (caller)-[c:CALLS]->(f:Function)
WHERE c.certainty = 'resolved' AND NOT f.isTest
RETURN f AS function,
  count(DISTINCT caller) AS callers
ORDER BY callers DESC LIMIT 20`,
    "",
  ],
  [
    "Most complex functions",
    `MATCH (f:Function) WHERE NOT f.isTest
RETURN f AS function,
  f.complexity AS complexity,
  f.endLine - f.startLine + 1 AS lines
ORDER BY complexity DESC LIMIT 20`,
    "",
  ],
  [
    "Class hierarchy",
    `MATCH (type)-[r:EXTENDS|IMPLEMENTS]->(base)
WHERE NOT type.isTest
RETURN type, r, base LIMIT 25`,
    "graph",
  ],
  [
    "Import cycles",
    `MATCH cycle =
  (a:File)-[:IMPORTS]->(b)-[:IMPORTS]->(a)
WHERE a.path < b.path
RETURN cycle LIMIT 15`,
    "graph",
  ],
  [
    "Notes and their code",
    `MATCH (note:Entity)-[about:ABOUT]->(code)
RETURN note, about, code LIMIT 20`,
    "graph",
  ],
];
