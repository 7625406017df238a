export type Source = File | { name: string; data: string | Blob | ArrayBuffer } | { url: string };
export type Level = "trace" | "debug" | "info" | "warn" | "error" | "fatal";

export interface Summary {
  files: { name: string; bytes: number; lines: number }[];
  records: number;
  levels: Record<Level | "none", number>;
  first: string | null;
  last: string | null;
  warnings: { file: string; kind: "truncated" | "limit" | "changed"; message: string }[];
}

export interface LogRecord {
  file: string;
  /** Physical lines, from 1. */
  line: number;
  lastLine: number;
  /** Several ranges where streams or hosts interleave. */
  lines: [from: number, to: number][];
  /** RFC 3339, UTC, microseconds. */
  time: string | null;
  level: Level | null;
  /** Without the headers; continuation lines follow "\n". */
  message: string;
  fields: Record<string, string>;
  pattern: string;
}

export interface Finding {
  id: string;
  title: string;
  count: number;
  severity: "problem" | "notice" | "harmless";
  /** Gives exactly `count` records. */
  query: string;
}

/**
 * Reads ignore the filter on screen. From another origin than the viewer's, every call resolves with `null` while
 * anything is open that the calling page did not hand over.
 */
export interface ScriptApi {
  /** Replaces what is open, and resolves when all is indexed and classified. */
  open(sources: Source | Source[]): Promise<Summary>;
  add(sources: Source | Source[]): Promise<Summary>;
  close(): Promise<void>;
  summary(): Promise<Summary>;
  /** `limit` is 100 unless given. */
  records(options?: { query?: string; offset?: number; limit?: number }): Promise<{ total: number; records: LogRecord[] }>;
  /** Takes a query that ends in `| stats`. Durations are in seconds. */
  stats(query: string): Promise<Record<string, string | number>[]>;
  /** Most frequent first. */
  patterns(options?: { query?: string }): Promise<{ id: string; template: string; count: number }[]>;
  /** Most important first. */
  findings(options?: { query?: string }): Promise<Finding[]>;
  /** Resolves when drawn. */
  show(options: { query?: string; file?: string; line?: number }): Promise<void>;
}

export interface LogPaneEventMap extends Omit<HTMLElementEventMap, "load" | "error"> {
  /** The viewer has started. */
  ready: CustomEvent<null>;
  /** The log of `src`, or of the element's text, is open and shown. */
  load: CustomEvent<Summary>;
  error: CustomEvent<Error>;
}

/** The properties mirror the attributes. */
export class LogPane extends HTMLElement {
  src: string | null;
  query: string | null;
  get line(): string | null;
  set line(line: number | string | null);
  theme: "light" | "dark" | "system" | null;
}

export interface LogPane extends ScriptApi {
  addEventListener<K extends keyof LogPaneEventMap>(
    type: K,
    listener: (this: LogPane, event: LogPaneEventMap[K]) => unknown,
    options?: boolean | AddEventListenerOptions,
  ): void;
  addEventListener(
    type: string,
    listener: EventListenerOrEventListenerObject,
    options?: boolean | AddEventListenerOptions,
  ): void;
}

declare global {
  interface HTMLElementTagNameMap {
    "log-pane": LogPane;
  }
  interface Window {
    /** In the viewer's own page, once it is ready. */
    logpane?: ScriptApi;
  }
}
