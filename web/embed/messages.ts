/** What crosses between an embedding page and its frame. Nothing here can start a live run or grant anything. */

export const SETTINGS = [
  "card",
  "index",
  "task",
  "inputs",
  "hash",
  "recording",
  "dataset",
  "endpoint",
  "model",
  "kind",
] as const;

export type Settings = Partial<Record<(typeof SETTINGS)[number], string>>;

export interface Fetched {
  status: number;
  url: string;
  body: Blob;
}

export type ToFrame =
  | { type: "open"; settings: Settings; base: string; theme: string }
  | { type: "theme"; theme: string }
  | { type: "fetched"; id: number; reply?: Fetched };

export interface Report {
  card: string;
  status: string;
  recording: boolean;
  exit_code?: number | null;
  stdout?: string;
  warnings?: string[];
}

export type FromFrame =
  | { type: "ready" }
  | { type: "height"; pixels: number }
  | { type: "fetch"; id: number; url: string; anonymous: boolean }
  | { type: "hermit-start" | "hermit-done"; detail: Report };
