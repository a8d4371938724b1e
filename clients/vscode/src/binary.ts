// Runs the codelore binary for one workspace folder. No shell is involved.
import { spawn, type ChildProcessWithoutNullStreams } from "node:child_process";
import * as vscode from "vscode";
import { binaryPath, settingVariables, type Tokens } from "./settings";

export interface RunOptions {
  /** Stops the command, which then fails with a CancellationError. */
  cancellation?: vscode.CancellationToken;
  input?: string;
  /** Whether the usage report counts it. What the editor asks for itself saves no agent a token. */
  isCounted?: boolean;
}

export class Binary {
  constructor(
    private readonly folder: vscode.Uri,
    private readonly tokens: Tokens,
    private readonly log: vscode.LogOutputChannel,
  ) {}

  async start(args: string[], isCounted = false): Promise<ChildProcessWithoutNullStreams> {
    const env = {
      ...process.env,
      ...settingVariables(this.folder),
      ...(await this.tokens.variables()),
      CODELORE_UNCOUNTED: isCounted ? "0" : "1",
    };
    this.log.debug(`codelore ${args.join(" ")}`);
    return spawn(binaryPath(), ["-C", this.folder.fsPath, ...args], { env });
  }

  /** The command's output. If it fails, the error has what it printed on stderr. */
  async text(args: string[], { cancellation, input, isCounted }: RunOptions = {}): Promise<string> {
    if (cancellation?.isCancellationRequested) throw new vscode.CancellationError();
    const child = await this.start(args, isCounted);
    const listener = cancellation?.onCancellationRequested(() => child.kill());
    try {
      return await this.outputOf(child, input);
    } catch (error) {
      throw cancellation?.isCancellationRequested ? new vscode.CancellationError() : error;
    } finally {
      listener?.dispose();
    }
  }

  async json<T>(args: string[], options?: RunOptions): Promise<T> {
    return JSON.parse(await this.text([...args, "--json"], options)) as T;
  }

  /** A tool's whole answer. */
  tool<T>(name: string, args: object, options?: RunOptions): Promise<T> {
    return this.json<T>(["call", name, "-"], { ...options, input: JSON.stringify(args) });
  }

  outputOf(child: ChildProcessWithoutNullStreams, input = ""): Promise<string> {
    return new Promise((resolve, reject) => {
      let stdout = "";
      let stderr = "";
      child.stdout.setEncoding("utf8").on("data", (text: string) => (stdout += text));
      child.stderr.setEncoding("utf8").on("data", (text: string) => (stderr += text));
      child.on("error", reject).on("close", (code, signal) => {
        const complaint = stderr.replace(/^codelore: /gm, "").trim();
        if (code !== 0) return reject(new Error(complaint || `codelore ended with ${signal ?? `status ${code}`}`));
        if (complaint) this.log.info(complaint);
        resolve(stdout);
      });
      // A command that does not read its input may be gone before it is written.
      child.stdin.on("error", () => {}).end(input);
    });
  }
}
