// Made by generate_schema.ts. Do not edit.

export interface Routes {
  "GET /diff": { request: DiffRequest; response: DiffResponse };
  "GET /health": { request: GetHealthRequest; response: Health };
  "GET /history": { request: ListHistoryRequest; response: ListHistoryResponse };
  "GET /impact": { request: GetImpactRequest; response: GetImpactResponse };
  "GET /knowledge": { request: RecallRequest; response: RecallResponse };
  "GET /knowledge/mentions": { request: FindMentionsRequest; response: FindMentionsResponse };
  "GET /knowledge/stats": { request: GetKnowledgeStatsRequest; response: GetKnowledgeStatsResponse };
  "GET /map": { request: GetMapRequest; response: GetMapResponse };
  "GET /me": { request: GetMeRequest; response: WhoAmIResponse };
  "GET /notes": { request: FindNotesRequest; response: FindNotesResponse };
  "GET /refs": { request: ListRefsRequest; response: ListRefsResponse };
  "GET /relations": { request: GetRelationsRequest; response: GetRelationsResponse };
  "GET /repositories": { request: ListRepositoriesRequest; response: ListRepositoriesResponse };
  "GET /resolve": { request: ResolveRequest; response: ResolveResponse };
  "GET /search": { request: FindSymbolsRequest; response: FindSymbolsResponse };
  "GET /source": { request: ReadSourceRequest; response: ReadSourceResponse };
  "GET /stats": { request: GetStatsRequest; response: StatsResponse };
  "GET /usage": { request: GetUsageRequest; response: GetUsageResponse };
  "POST /knowledge/documents": { request: AddDocumentRequest; response: RememberResponse };
  "POST /map/neighbourhood": { request: GetNeighbourhoodRequest; response: GetNeighbourhoodResponse };
  "POST /notes/link": { request: LinkNotesRequest; response: LinkNotesResponse };
  "POST /query": { request: QueryRequest; response: QueryResponse };
  "POST /reindex": { request: ReindexRequest; response: ResolveResponse };
  "POST /repositories": { request: AddRepositoryRequest; response: AddRepositoryResponse };
  "POST /repositories/remove": { request: RemoveRepositoryRequest; response: RemoveRepositoryResponse };
  "POST /repositories/sync": { request: SyncRepositoryRequest; response: SyncRepositoryResponse };
  "POST /selection": { request: SelectTestsRequest; response: SelectTestsResponse };
  "POST /tools/call": { request: CallToolRequest; response: CallToolResponse };
}

export type Access =
  | "unspecified"
  | "read"
  | "write"
  | "admin";

export interface AddDocumentRequest {
  options?: WriteOptionsInput;
  content?: string;
  url?: string;
  path?: string;
  chunkTokens?: number;
  rev?: string;
  at?: Time;
  knownAt?: Time;
}

export interface AddRepositoryRequest {
  url?: string;
  name?: string;
  branchPatterns?: string[];
  credential?: string;
}

export interface AddRepositoryResponse {
  repository?: Repository;
  created: boolean;
}

export interface CallToolRequest {
  tool?: string;
  arguments?: Record<string, unknown>;
  waitMs?: number;
  withData?: boolean;
  clone?: CloneInput;
  uncounted?: boolean;
}

export interface CallToolResponse {
  text: string;
  errorCode: number;
  cursor: string;
  data: Record<string, unknown>;
  progress?: IndexProgress;
  question?: CloneQuestion;
  repository: string;
  tokens: number;
}

export type Certainty =
  | "unspecified"
  | "resolved"
  | "possible";

export interface ChainStep {
  filePath: string;
  symbol: string;
  dependence: Dependence;
}

export type ChangeKind =
  | "unspecified"
  | "added"
  | "removed"
  | "changed"
  | "renamed"
  | "moved";

export interface CloneAnswerInput {
  question?: CloneQuestionInput;
  commit?: string;
  serverRev?: string;
  serverCommit?: string;
  layer?: string;
  revision?: string;
  changedPaths?: string[];
}

export interface CloneInput {
  repository?: string;
  root?: string;
  answers?: CloneAnswerInput[];
}

export interface CloneQuestion {
  rev: string;
  mergeBaseWith: string;
}

export interface CloneQuestionInput {
  rev?: string;
  mergeBaseWith?: string;
}

export interface CodeLink {
  mention: string;
  node: string;
  qualifiedName: string;
  filePath: string;
  line: number;
  ambiguous: boolean;
  gone: boolean;
  changed: boolean;
  formerName: string;
  formerPath: string;
}

export interface DanglingCall {
  caller?: NodeSummary;
  line: number;
  target?: NodeSummary;
  certainty: Certainty;
}

export type Dependence =
  | "unspecified"
  | "changed"
  | "imports"
  | "uses"
  | "may_call"
  | "same_package"
  | "set_up_by"
  | "names"
  | "may_load"
  | "rule"
  | "widened";

export interface Dependency {
  ecosystem: string;
  name: string;
  absence: string;
  installedVersion: string;
  folder: string;
  entryPoints: string[];
  exports: DependencyExport[];
  files: number;
  truncated: boolean;
}

export interface DependencyExport {
  name: string;
  kind: string;
  signature: string;
  filePath: string;
  line: number;
}

export interface DiffRequest {
  fromSnapshot?: string;
  toSnapshot?: string;
  limit?: number;
  fromRev?: string;
  toRev?: string;
  at?: Time;
  knownAt?: Time;
}

export interface DiffResponse {
  files: FileChange[];
  symbols: SymbolChange[];
  edgesGained: EdgeChange[];
  edgesLost: EdgeChange[];
  danglingCalls: DanglingCall[];
  totals?: DiffResponseTotals;
}

export interface DiffResponseTotals {
  files: number;
  symbols: number;
  edgesGained: number;
  edgesLost: number;
  danglingCalls: number;
}

export type Direction =
  | "unspecified"
  | "callers"
  | "callees"
  | "both"
  | "references"
  | "hierarchy"
  | "path"
  | "outline"
  | "context";

export interface EdgeChange {
  kind: EdgeKind;
  from?: NodeSummary;
  to?: NodeSummary;
  line: number;
  certainty: Certainty;
}

export type EdgeKind =
  | "UNSPECIFIED"
  | "CONTAINS"
  | "CALLS"
  | "REFERENCES"
  | "IMPORTS"
  | "EXTENDS"
  | "IMPLEMENTS"
  | "DEPENDS_ON";

export interface EntityName {
  id: string;
  text: string;
  type: string;
}

export interface EntityNameInput {
  id?: string;
  text?: string;
  type?: string;
}

export interface FileChange {
  kind: ChangeKind;
  path: string;
  oldPath: string;
}

export interface FindMentionsRequest {
  moment?: { at?: Time; knownAt?: Time };
  names?: string[];
  all?: boolean;
  unlessVersion?: string;
}

export interface FindMentionsResponse {
  items: KnowledgeItem[];
  more: boolean;
  version: string;
  unchanged: boolean;
}

export interface FindNotesRequest {
  snapshot?: string;
  moment?: { at?: Time; knownAt?: Time };
  nodes?: string[];
  paths?: string[];
  limit?: number;
  withTeam?: boolean;
  rev?: string;
  at?: Time;
  knownAt?: Time;
}

export interface FindNotesResponse {
  notes: LinkedNote[];
  total: number;
}

export interface FindSymbolsRequest {
  snapshot?: string;
  query?: string;
  scope?: string;
  kinds?: NodeKind[];
  window?: { offset?: number; limit?: number };
  ranker?: Ranker;
  fileFilter?: string;
  rev?: string;
  at?: Time;
  knownAt?: Time;
}

export interface FindSymbolsResponse {
  hits: Node[];
  total: number;
  corrections: Record<string, string>;
  ranker: Ranker;
}

export type GetHealthRequest = Record<string, never>;

export interface GetImpactRequest {
  snapshot?: string;
  symbol?: string;
  files?: string[];
  baseSnapshot?: string;
  depth?: number;
  window?: { offset?: number; limit?: number };
  rev?: string;
  baseRev?: string;
  at?: Time;
  knownAt?: Time;
}

export interface GetImpactResponse {
  symbol?: Lookup;
  subjects: Subject[];
  totalRows: number;
  depth: number;
  changedFiles: string[];
  changedTotal: number;
  unjudgedFiles: string[];
  unjudgedTotal: number;
}

export interface GetKnowledgeStatsRequest {
  moment?: { at?: Time; knownAt?: Time };
}

export interface GetKnowledgeStatsResponse {
  entities: number;
  relationships: number;
  passages: number;
  sources: number;
  entityTypes: Record<string, number>;
  merged: number;
  ended: number;
  meanRelevance: number;
  lowRelevance: number;
  oldestUse?: number;
  newestUse?: number;
  diskBytes: number;
  model: string;
}

export interface GetMapRequest {
  snapshot?: string;
  path?: string;
  node?: string;
  filter?: { nodeKinds?: NodeKind[]; edgeKinds?: EdgeKind[]; certainty?: Certainty; withoutTests?: boolean };
  limit?: number;
  rev?: string;
  at?: Time;
  knownAt?: Time;
}

export interface GetMapResponse {
  focus?: MapItem;
  items: MapItem[];
  links: MapLink[];
  totalLinks: number;
  others: MapItem[];
  totalParts: number;
}

export type GetMeRequest = Record<string, never>;

export interface GetNeighbourhoodRequest {
  snapshot?: string;
  symbol?: string;
  node?: string;
  filter?: MapFilterInput;
  expansions?: GetNeighbourhoodRequestExpansionInput[];
  rev?: string;
  at?: Time;
  knownAt?: Time;
}

export interface GetNeighbourhoodRequestExpansionInput {
  node?: string;
  incoming?: boolean;
}

export interface GetNeighbourhoodResponse {
  symbol?: Lookup;
  items: MapItem[];
  links: MapLink[];
  totalLinks: number;
}

export interface GetRelationsRequest {
  snapshot?: string;
  symbol?: string;
  direction?: Direction;
  target?: string;
  depth?: number;
  window?: { offset?: number; limit?: number };
  rev?: string;
  at?: Time;
  knownAt?: Time;
}

export interface GetRelationsResponse {
  symbol?: Lookup;
  target?: Lookup;
  subjects: Subject[];
  totalRows: number;
  depth: number;
}

export interface GetStatsRequest {
  snapshot?: string;
  limit?: number;
  rev?: string;
  at?: Time;
  knownAt?: Time;
}

export interface GetUsageRequest {
  days?: number;
}

export interface GetUsageResponse {
  tools: ToolUsage[];
  total?: ToolUsage;
  since: string;
}

export interface Group {
  kind: GroupKind;
  rows: Relation[];
  total: number;
  inTests: number;
  truncated: boolean;
}

export type GroupKind =
  | "unspecified"
  | "callers"
  | "possible_callers"
  | "unresolved_callers"
  | "callees"
  | "possible_callees"
  | "unresolved_callees"
  | "references"
  | "possible_references"
  | "supertypes"
  | "subtypes"
  | "overrides"
  | "overridden_by"
  | "members"
  | "imports"
  | "importers"
  | "path"
  | "reverse_path"
  | "dependents"
  | "possible_dependents"
  | "tests";

export interface Health {
  mode: "local" | "server";
  version: string;
  services: { name: string; healthy: boolean; message: string }[];
}

export interface HistoryEntry {
  snapshot: string;
  revision: string;
  time: number;
  commit: string;
  author: string;
  subject: string;
}

export interface IndexProgress {
  phase: string;
  filesDone: number;
  filesTotal: number;
}

export interface IndexWork {
  filesChanged: number;
  filesParsed: number;
  filesLinked: number;
  milliseconds: number;
}

export interface IndexedBranch {
  name: string;
  commit: string;
  indexedAt: number;
}

export type KnowledgeEnding =
  | "unspecified"
  | "ended"
  | "superseded"
  | "pruned"
  | "retracted";

export interface KnowledgeHit {
  item?: KnowledgeItem;
  score: number;
  relevance: number;
  coverage: number;
  before: KnowledgeItem[];
  after: KnowledgeItem[];
}

export interface KnowledgeItem {
  id: string;
  kind: KnowledgeKind;
  type: string;
  text: string;
  head?: EntityName;
  tail?: EntityName;
  properties: Record<string, unknown>;
  confidence: number;
  provenance?: Provenance;
  otherSources: string[];
  citation: string;
  title: string;
  speaker: string;
  parent: string;
  mentions: string[];
  statedMentions: number;
  validFrom?: number;
  validTo?: number;
  knownFrom: number;
  knownTo?: number;
  writtenAt: number;
  ending: KnowledgeEnding;
  supersededBy: string;
  aliases: string[];
  originKnownFrom?: number;
  originKnownTo?: number;
  team: boolean;
}

export interface KnowledgeItemInput {
  id?: string;
  kind?: KnowledgeKind;
  type?: string;
  text?: string;
  head?: EntityNameInput;
  tail?: EntityNameInput;
  properties?: Record<string, unknown>;
  confidence?: number;
  provenance?: ProvenanceInput;
  otherSources?: string[];
  citation?: string;
  title?: string;
  speaker?: string;
  parent?: string;
  mentions?: string[];
  statedMentions?: number;
  validFrom?: Time;
  validTo?: Time;
  knownFrom?: Time;
  knownTo?: Time;
  writtenAt?: Time;
  ending?: KnowledgeEnding;
  supersededBy?: string;
  aliases?: string[];
  originKnownFrom?: Time;
  originKnownTo?: Time;
  team?: boolean;
}

export type KnowledgeKind =
  | "unspecified"
  | "entity"
  | "relationship"
  | "passage";

export interface KnowledgeMoment {
  at?: number;
  knownAt?: number;
}

export interface LinkNotesRequest {
  snapshot?: string;
  items?: KnowledgeItemInput[];
  rev?: string;
  at?: Time;
  knownAt?: Time;
}

export interface LinkNotesResponse {
  notes: LinkedNote[];
}

export interface LinkedNote {
  item?: KnowledgeItem;
  links: CodeLink[];
  subjects: string[];
}

export interface ListHistoryRequest {
  rev?: string;
  at?: Time;
  knownAt?: Time;
  mergeBase?: boolean;
  head?: string;
}

export interface ListHistoryResponse {
  repository: string;
  entries: HistoryEntry[];
}

export interface ListRefsRequest {
  prefix?: string;
  withHistory?: boolean;
}

export interface ListRefsResponse {
  states: RefState[];
}

export interface ListRepositoriesRequest {
  brief?: boolean;
}

export interface ListRepositoriesResponse {
  repositories: Repository[];
}

export interface Lookup {
  matches: Node[];
  total: number;
  suggestions: Node[];
  unresolvedCalls: number;
}

export interface MapFilterInput {
  nodeKinds?: NodeKind[];
  edgeKinds?: EdgeKind[];
  certainty?: Certainty;
  withoutTests?: boolean;
}

export interface MapItem {
  node?: Node;
  path: string;
  files: number;
  parsedFiles: number;
  symbols: number;
  lines: number;
  isTest: boolean;
  outside: boolean;
  step: number;
  moreIncoming: number;
  moreOutgoing: number;
}

export interface MapLink {
  from: number;
  to: number;
  kind: EdgeKind;
  resolved: number;
  possible: number;
}

export interface Node {
  id: string;
  kind: NodeKind;
  name: string;
  qualifiedName: string;
  filePath: string;
  startLine: number;
  endLine: number;
  isTest: boolean;
  details?: NodeDetails;
}

export interface NodeDetails {
  language: string;
  signature: string;
  docstring: string;
  decorators: string[];
  complexity: number;
  callers: number;
  callees: number;
  importerCount: number;
}

export type NodeKind =
  | "Unspecified"
  | "File"
  | "Function"
  | "Class"
  | "Interface"
  | "Variable"
  | "Type"
  | "Component"
  | "Package";

export interface NodeSummary {
  id: string;
  kind: NodeKind;
  name: string;
  qualifiedName: string;
  filePath: string;
  startLine: number;
  endLine: number;
  signature: string;
  isTest: boolean;
  contentHash: string;
}

export interface Provenance {
  source: string;
  author: string;
  snapshot: string;
  commit: string;
}

export interface ProvenanceInput {
  source?: string;
  author?: string;
  snapshot?: string;
  commit?: string;
}

export interface QueryRequest {
  snapshot?: string;
  cypher?: string;
  parameters?: Record<string, unknown>;
  at?: Time;
  knownAt?: Time;
  maxRows?: number;
  briefNodes?: boolean;
  rev?: string;
}

export interface QueryResponse {
  columns: string[];
  rows: QueryValueList[];
  totalRows: number;
  stopped: string;
  hints: string[];
  isPlan: boolean;
  elapsedMicros: number;
  overflowed: string;
}

export interface QueryValue {
  boolean?: boolean;
  integer?: number;
  real?: number;
  text?: string;
  list?: QueryValueList;
  map?: QueryValueMap;
  temporal?: string;
  node?: QueryValueNode;
  edge?: QueryValueEdge;
  path?: QueryValuePath;
}

export interface QueryValueEdge {
  type: string;
  from: string;
  to: string;
  properties?: QueryValueMap;
}

export interface QueryValueEntry {
  key: string;
  value?: QueryValue;
}

export interface QueryValueList {
  items: QueryValue[];
}

export interface QueryValueMap {
  entries: QueryValueEntry[];
}

export interface QueryValueNode {
  label: string;
  properties?: QueryValueMap;
}

export interface QueryValuePath {
  nodes: QueryValueNode[];
  edges: QueryValueEdge[];
}

export type Ranker =
  | "unspecified"
  | "lexical"
  | "hybrid"
  | "reranked";

export interface ReadSourceRequest {
  snapshot?: string;
  path?: string;
  startLine?: number;
  endLine?: number;
  rev?: string;
  at?: Time;
  knownAt?: Time;
}

export interface ReadSourceResponse {
  path: string;
  lines: SourceLine[];
  totalLines: number;
}

export interface RecallRequest {
  moment?: { at?: Time; knownAt?: Time };
  text?: string;
  kinds?: KnowledgeKind[];
  type?: string;
  relationType?: string;
  speaker?: string;
  sourcePrefix?: string;
  textContains?: string;
  minRelevance?: number;
  from?: Time;
  to?: Time;
  includeHistory?: boolean;
  timeline?: boolean;
  limit?: number;
  recordUse?: boolean;
}

export interface RecallResponse {
  hits: KnowledgeHit[];
  more: boolean;
  moment?: KnowledgeMoment;
  byMeaning: boolean;
  filtersOnly: boolean;
  warnings: string[];
}

export interface RefState {
  ref: string;
  snapshot: string;
  commit: string;
  revision: string;
  validFrom: number;
  validTo: number;
  uncommitted: boolean;
}

export interface ReindexRequest {
  rev?: string;
  at?: Time;
  knownAt?: Time;
  mergeBase?: boolean;
  full?: boolean;
  waitMs?: number;
  head?: string;
}

export interface Relation {
  node?: Node;
  kind: EdgeKind;
  certainty: Certainty;
  depth: number;
  via: string;
  filePath: string;
  line: number;
  text: string;
  more: number;
  position: number;
}

export interface RememberResponse {
  items: KnowledgeItem[];
  entities: number;
  relationships: number;
  passages: number;
  added: number;
  ended: KnowledgeItem[];
  endedTotal: number;
  knownAt: number;
  warnings: string[];
  updated: number;
}

export interface RemoveRepositoryRequest {
  keepKnowledge?: boolean;
}

export interface RemoveRepositoryResponse {
  freed: boolean;
}

export interface Repository {
  id: string;
  name: string;
  url: string;
  defaultBranch: string;
  branchPatterns: string[];
  credential: string;
  addedAt: number;
  state: RepositoryState;
  branches: IndexedBranch[];
  indexedAt: number;
  lagSeconds: number;
  error: string;
  failures: number;
  retryAt: number;
  progress?: IndexProgress;
  indexingBranch: string;
  warnings: string[];
}

export type RepositoryState =
  | "unspecified"
  | "ready"
  | "queued"
  | "indexing"
  | "failing"
  | "removing";

export interface ResolveRequest {
  rev?: string;
  at?: Time;
  knownAt?: Time;
  mergeBase?: boolean;
  waitMs?: number;
  identifyOnly?: boolean;
  head?: string;
}

export interface ResolveResponse {
  repository: string;
  repositoryName: string;
  root: string;
  snapshot: string;
  progress?: IndexProgress;
  revision: string;
  commit: string;
  settings?: Settings;
  work?: IndexWork;
  watching: boolean;
  warnings: string[];
  dependencies: Dependency[];
  user: string;
}

export interface SelectTestsRequest {
  snapshot?: string;
  files?: string[];
  baseSnapshot?: string;
  onlyFiles?: boolean;
  mode?: SelectionMode;
  shard?: ShardInput;
  allBecause?: string;
  omitChains?: boolean;
  rev?: string;
  baseRev?: string;
  at?: Time;
  knownAt?: Time;
}

export interface SelectTestsResponse {
  selection?: Selection;
}

export interface SelectedTest {
  filePath: string;
  language: string;
  chain: ChainStep[];
  functions: string[];
  classes: string[];
  packagePath: string;
  packageName: string;
  bazelPackage: string;
}

export interface Selection {
  all: boolean;
  why: string;
  tests: SelectedTest[];
  totalTests: number;
  selectedTests: number;
  changedFiles: number;
  widenings: Widening[];
  ignoredFiles: string[];
  unreached: UnreachedSymbol[];
  unreachedTotal: number;
  missingFiles: number;
}

export type SelectionMode =
  | "unspecified"
  | "safe"
  | "focused";

export interface Settings {
  languages?: SettingsNames;
  extensions: Record<string, string>;
  excludes?: SettingsNames;
  maxFileSize?: number;
  watch?: boolean;
  maxDepth?: number;
  maxTokens?: number;
  indexDependencySymbols?: boolean;
}

export interface SettingsNames {
  values: string[];
}

export interface ShardInput {
  index?: number;
  count?: number;
}

export interface SourceLine {
  number: number;
  text: string;
}

export interface StatsResponse {
  files: number;
  languages: StatsResponseLanguage[];
  nodes: StatsResponseNodeCount[];
  edges: StatsResponseEdgeCount[];
  callSites?: StatsResponseCallSites;
  skipped: StatsResponseFileNote[];
  skippedTotal: number;
  warnings: StatsResponseFileNote[];
  warningsTotal: number;
  snapshots: number;
  diskBytes: number;
  memoryBytes: number;
}

export interface StatsResponseCallSites {
  resolved: number;
  possible: number;
  external: number;
  unresolved: number;
}

export interface StatsResponseEdgeCount {
  kind: EdgeKind;
  count: number;
}

export interface StatsResponseFileNote {
  path: string;
  note: string;
}

export interface StatsResponseLanguage {
  name: string;
  files: number;
  lines: number;
  symbols: number;
}

export interface StatsResponseNodeCount {
  kind: NodeKind;
  count: number;
}

export interface Subject {
  node?: Node;
  groups: Group[];
  externalCalls: number;
}

export interface SymbolChange {
  kind: ChangeKind;
  before?: NodeSummary;
  after?: NodeSummary;
  signatureChanged: boolean;
  textChanged: boolean;
  followsParent: boolean;
}

export interface SyncRepositoryRequest {
  full?: boolean;
}

export interface SyncRepositoryResponse {
  repository?: Repository;
}

export type Time = number | string;

export interface ToolUsage {
  tool: string;
  calls: number;
  failures: number;
  tokensReturned: number;
  tokensCited: number;
  tokensSaved: number;
}

export interface UnreachedSymbol {
  filePath: string;
  symbol: string;
  line: number;
}

export interface WhoAmIResponse {
  principal: string;
  everywhere: Access;
  repositories: WhoAmIResponseRepositoryAccess[];
}

export interface WhoAmIResponseRepositoryAccess {
  name: string;
  id: string;
  access: Access;
}

export interface Widening {
  filePath: string;
  cause: string;
  folder: string;
}

export interface WriteOptionsInput {
  provenance?: ProvenanceInput;
  validFrom?: Time;
  validTo?: Time;
  supersedes?: string[];
  about?: string[];
  model?: string;
}
