export interface EngineOptions {
  /** The arguments of `tremolo-engine`, such as `['--variant=tremendous', '--hash=64']`. */
  args?: string[];
  /** Gets each line that the engine says. */
  onLine?: (line: string) => void;
  /** Gets each line of its standard error. By default that is `console.warn`. */
  onWarning?: (line: string) => void;
  /**
   * The files that options such as `EvalFile` and `TablesPath` may name, by path. Without them the
   * engine reads the disk under Node.js, and has no files in a browser.
   */
  files?: Record<string, Uint8Array>;
  /** In a browser, the address of the `.wasm` file, if it is not beside the scripts. */
  wasmUrl?: string;
}

/** A UCI engine that runs in a worker of its own. */
export interface Engine {
  /** Sends a command, or several with line breaks between them. An engine that has ended ignores it. */
  send(commands: string): void;
  /**
   * Sends commands, and gives the lines that follow, up to the first that begins with `until`:
   * `await engine.ask('go movetime 100', 'bestmove')`. It rejects if the engine ends first.
   */
  ask(commands: string, until: string): Promise<string[]>;
  /** Ends the engine's input. A search with a limit is finished first. It gives `ended`. */
  close(): Promise<number>;
  /** Ends the engine at once, with status 1. */
  terminate(): void;
  /** The exit status, which is 0 after `quit`. It rejects if the engine crashes. */
  readonly ended: Promise<number>;
}
