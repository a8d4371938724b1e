// Prints each call site of a repository as a line of JSON, with what the TypeScript checker says
// its callee is. Calls, `new`, tagged templates, decorators and JSX tags all count. Each file is
// checked with the options of the tsconfig.json that governs it.
import { execFileSync } from "node:child_process";
import path from "node:path";
import ts from "typescript";

const root = path.resolve(process.argv[2] ?? ".");

const configs = new Map<string, ts.ParsedCommandLine | undefined>();

function readConfig(file: string): ts.ParsedCommandLine | undefined {
  if (!configs.has(file)) {
    const host = { ...ts.sys, onUnRecoverableConfigFileDiagnostic: () => undefined };
    configs.set(file, ts.getParsedCommandLineOfConfigFile(file, {}, host));
  }
  return configs.get(file);
}

function configOf(file: string): ts.ParsedCommandLine | undefined {
  const found = ts.findConfigFile(path.dirname(file), ts.sys.fileExists);
  const nearest = found?.startsWith(root) ? readConfig(found) : undefined;
  const referenced = (nearest?.projectReferences ?? []).map((reference) =>
    readConfig(ts.resolveProjectReferencePath(reference)),
  );
  return referenced.find((config) => config?.fileNames.includes(file)) ?? nearest;
}

function optionsOf(config: ts.ParsedCommandLine | undefined): ts.CompilerOptions {
  const defaults = { target: ts.ScriptTarget.ESNext, jsx: ts.JsxEmit.Preserve };
  const modules = config?.options.module ? {} : { module: ts.ModuleKind.Preserve };
  const overrides = { allowJs: true, noEmit: true, traceResolution: false, types: [] };
  return { ...defaults, ...modules, ...config?.options, ...overrides };
}

function calleeOf(node: ts.Node): ts.Node | undefined {
  if (ts.isCallExpression(node) || ts.isNewExpression(node) || ts.isDecorator(node)) {
    return node.expression;
  }
  if (ts.isTaggedTemplateExpression(node)) return node.tag;
  if (!ts.isJsxOpeningLikeElement(node)) return undefined;
  return ts.isIdentifier(node.tagName) && /^[a-z]/.test(node.tagName.text)
    ? undefined
    : node.tagName;
}

// The token that names a callee, if it has one.
function nameOf(callee: ts.Node): ts.Node | undefined {
  if (ts.isParenthesizedExpression(callee) || ts.isNonNullExpression(callee)) {
    return nameOf(callee.expression);
  }
  if (ts.isBinaryExpression(callee) && callee.operatorToken.kind === ts.SyntaxKind.CommaToken) {
    return nameOf(callee.right);
  }
  if (ts.isPropertyAccessExpression(callee)) return callee.name;
  if (ts.isElementAccessExpression(callee) && ts.isStringLiteralLike(callee.argumentExpression)) {
    return callee.argumentExpression;
  }
  return ts.isIdentifier(callee) || callee.kind === ts.SyntaxKind.SuperKeyword ? callee : undefined;
}

function textOf(name: ts.Node): string {
  return ts.isStringLiteralLike(name) ? name.text : name.getText();
}

function placeOf(node: ts.Node) {
  const file = node.getSourceFile();
  const line = file.getLineAndCharacterOfPosition(node.getStart()).line + 1;
  return { path: path.relative(root, file.fileName), line };
}

function valueOf(declaration: ts.Declaration): ts.Node | undefined {
  let value: ts.Node | undefined;
  if (ts.isVariableDeclaration(declaration) || ts.isPropertyAssignment(declaration)) {
    value = declaration.initializer;
  } else if (ts.isExportAssignment(declaration)) {
    value = declaration.expression;
  } else if (ts.isBinaryExpression(declaration.parent ?? declaration)) {
    value = (declaration.parent as ts.BinaryExpression).right;
  }
  while (value && (ts.isParenthesizedExpression(value) || ts.isAssertionExpression(value))) {
    value = value.expression;
  }
  return value;
}

// A parameter, or a variable inside a function or block that does not itself define a function.
function isLocal(declaration: ts.Declaration): boolean {
  const variable = ts.isBindingElement(declaration)
    ? ts.walkUpBindingElementsAndPatterns(declaration)
    : declaration;
  if (ts.isParameter(variable)) return true;
  if (!ts.isVariableDeclaration(variable)) return false;
  const value = valueOf(declaration);
  if (value && (ts.isFunctionLike(value) || ts.isClassExpression(value))) return false;
  const container = variable.parent.parent.parent;
  return !container || (!ts.isSourceFile(container) && !ts.isModuleBlock(container));
}

function declarationsOf(checker: ts.TypeChecker, symbol: ts.Symbol | undefined): ts.Declaration[] {
  if (symbol && symbol.flags & ts.SymbolFlags.Alias) symbol = checker.getAliasedSymbol(symbol);
  // An index signature gives a member's type, but declares no member.
  return (symbol?.declarations ?? []).filter((found) => !ts.isIndexSignatureDeclaration(found));
}

// The `b` of `const a = b`, `{ a: b }`, `{ b }` and `const { b } = c`, which calling the declared
// name calls.
function originalOf(checker: ts.TypeChecker, declaration: ts.Declaration): ts.Symbol | undefined {
  if (ts.isShorthandPropertyAssignment(declaration)) {
    return checker.getShorthandAssignmentValueSymbol(declaration);
  }
  if (ts.isBindingElement(declaration)) {
    const key = textOf(declaration.propertyName ?? declaration.name);
    return checker.getTypeAtLocation(declaration.parent).getProperty(key);
  }
  const value = valueOf(declaration);
  const isName = value && (ts.isIdentifier(value) || ts.isPropertyAccessExpression(value));
  return isName ? checker.getSymbolAtLocation(value) : undefined;
}

function describe(declaration: ts.Declaration) {
  const name = ts.getNameOfDeclaration(declaration);
  const isDefault = !name || name.parent?.getText() === "module.exports";
  return { ...placeOf(name ?? declaration), name: isDefault ? "default" : textOf(name) };
}

function judge(checker: ts.TypeChecker, name: ts.Node, files: Set<string>) {
  const symbol = checker.getSymbolAtLocation(name);
  const isMethod = !!symbol && (symbol.flags & ts.SymbolFlags.ClassMember) !== 0;
  const declarations = new Set(declarationsOf(checker, symbol));
  const isJudged = [...declarations].some((found) => isMethod || !isLocal(found));
  for (const found of isJudged ? declarations : []) {
    for (const original of declarationsOf(checker, originalOf(checker, found))) {
      declarations.add(original);
    }
  }
  const inside = [...declarations].filter((found) => files.has(found.getSourceFile().fileName));
  return { isJudged, isMethod, declarations: inside.map(describe) };
}

function printCalls(checker: ts.TypeChecker, node: ts.Node, files: Set<string>): void {
  const callee = calleeOf(node);
  const name = callee && nameOf(callee);
  if (name) {
    console.log(
      JSON.stringify({ ...placeOf(name), name: textOf(name), ...judge(checker, name, files) }),
    );
  }
  node.forEachChild((child) => printCalls(checker, child, files));
}

const files = execFileSync("git", ["-C", root, "ls-files", "-z"], { maxBuffer: 1 << 28 })
  .toString()
  .split("\0")
  .filter((file) => /\.([cm]?[jt]s|[jt]sx)$/.test(file))
  .map((file) => path.join(root, file));

const inRepository = new Set(files);
for (const config of new Set(files.map(configOf))) {
  const members = files.filter((file) => configOf(file) === config);
  const program = ts.createProgram(members, optionsOf(config));
  const checker = program.getTypeChecker();
  for (const member of members) {
    const source = program.getSourceFile(member);
    if (source) printCalls(checker, source, inRepository);
  }
}
