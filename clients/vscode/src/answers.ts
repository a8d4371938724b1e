// The parts of the binary's --json output that the extension reads.

export interface Status {
  repository: string;
  revision: string;
  files: number;
  languages: { name: string; files: number; lines: number; symbols: number }[];
  nodes: { kind: string; count: number }[];
  edges: { kind: string; count: number }[];
  callSites: { resolved: number; possible: number; external: number; unresolved: number };
  skipped: { path: string; reason: string }[];
  skippedTotal: number;
  warnings: string[];
  semanticSearch?: { state: string; problem: string };
}

export interface Usage {
  total: { calls: number; tokensReturned: number; tokensSaved: number };
}

export interface CodeNode {
  id: string;
  kind: string;
  name: string;
  qualifiedName: string;
  filePath: string;
  startLine: number;
  details?: { signature: string };
}

export interface LineDescription {
  within?: CodeNode;
  uses: { node: CodeNode; certainty: string }[];
}

export interface Note {
  item: {
    type: string;
    text: string;
    head?: { text: string };
    tail?: { text: string };
    provenance?: { source: string; author: string };
    /** In microseconds since 1970. */
    writtenAt: number;
  };
  links: { node: string; ambiguous: boolean; changed: boolean; formerName: string }[];
}

export interface AgentConfig {
  agent: string;
  title: string;
  configPath: string;
  rulesPath: string;
  config: string;
  found: boolean;
  isSetUp: boolean;
}

export interface FileChanges {
  files: { path: string; change: string }[];
}

export function symbolsOf(status: Status): number {
  return status.languages.reduce((sum, language) => sum + language.symbols, 0);
}
