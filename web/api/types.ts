/** The public API's types. Those that Python also knows are generated, in shapes.ts. */

import type * as shapes from "./shapes";

export type {
  Bundle,
  Call,
  Capability,
  Card,
  Code,
  Connection,
  DataFile,
  Decision,
  Document as TaskDocument,
  End,
  Endpoint,
  Entry,
  Exchange,
  Explained,
  Field,
  FileReading,
  Found,
  HandedBack,
  HermitQuestion,
  InputField,
  Mode,
  Note,
  PackProblem,
  Parts,
  Passage,
  Pay,
  Piece,
  Preview,
  PrivateNotes,
  Problem,
  ProjectFile,
  Prompt,
  Proof,
  Question,
  RememberedGrant,
  ReplyForm,
  SavedFile,
  Secret,
  SecretNeed,
  Sheet,
  Source,
  SourceFile,
  Start,
  Status,
  Step,
  StepKind,
  Table,
  TableReading,
  Terms,
  Verdict,
  WearEvent,
} from "./shapes";

export type Budget = Required<shapes.Budget>;

export interface Result extends Omit<shapes.Result, "files"> {
  files: Record<string, File>;
}

export interface BrainFunction {
  (request: string, more: shapes.Prompt & { signal?: AbortSignal }): Promise<string | shapes.Replied>;
  /** Who answered, for receipts. */
  label?: string;
}

export type Brain = shapes.Endpoint | BrainFunction;

export interface Watching {
  signal?: AbortSignal;
  onEvent?: (event: shapes.WearEvent) => void;
}

/** Names a hermit. */
export interface Naming extends Watching, shapes.Reference {
  index?: string;
  /** Stands in for the download. Without a card, it runs with no provenance. */
  shell?: Blob | BufferSource;
  /** What relative addresses start from. By default, this page. */
  base?: string;
}

export type ProofSource = shapes.Proof | string | Blob;

/** EIP-1193. */
export interface EthereumProvider {
  request(call: { method: string; params?: unknown[] }): Promise<unknown>;
}

/** WebLN. */
export interface LightningProvider {
  enable(): Promise<unknown>;
  sendPayment(invoice: string): Promise<{ preimage: string }>;
}

export interface Wallet {
  name: string;
  provider: EthereumProvider | LightningProvider;
}

export interface PaymentQuestion extends shapes.Purchase {
  /** A second try at a payment that already counts as spent, and cannot be charged twice. */
  again: boolean;
  /** Those in this browser that could pay it. */
  wallets: Wallet[];
}

export interface WearOptions extends Naming, Omit<shapes.RunOptions, "task" | "notes" | "documents"> {
  /** A file is read as a document. */
  task?: string | Blob;
  /** Their text goes after the task. A flagged one is refused. */
  notes?: NoteName[];
  brain?: Brain;
  grants?: shapes.HostGrants & { query?: File[] };
  approve?: (question: shapes.Question) => shapes.Decision | boolean | Promise<shapes.Decision | boolean>;
  /** Answers a hermit's question. Null pauses the run. */
  ask?: (
    question: shapes.HermitQuestion,
    more: { signal?: AbortSignal },
  ) => string | null | Promise<string | null>;
  /** Keys that this run does not use. An answer that holds one is refused all the same. */
  otherKeys?: string[];
  pay?: shapes.Pay | null;
  /** Gives the wallet to pay with, true for the first one, or false to decline. */
  approvePayment?: (question: PaymentQuestion) => Wallet | boolean | Promise<Wallet | boolean>;
  resume?: ProofSource | null;
  /** False leaves the run out of this browser's history. */
  keep?: boolean;
  /** The id of the stored run that this one follows up. The history keeps it. */
  follows?: string;
}

/** A note, or its id. */
export type NoteName = shapes.Note | string;

export interface KeepNoteOptions extends Pick<shapes.KeepNoteInput, "passage" | "step" | "until"> {
  replaces?: NoteName;
  signal?: AbortSignal;
}

export interface ReviewOptions {
  /** The files at hand, as `attach` lists them. */
  files?: shapes.DataFile[];
}

export interface VerifyOptions extends Naming {
  budget?: shapes.Budget;
}

export interface RunSummary
  extends Omit<shapes.Outcome, "status">,
    Pick<shapes.Proof, "format" | "fingerprint" | "start"> {
  id: string;
  /** The hash of its last step, or else of its start. */
  head: string;
  steps: number;
  status: shapes.Status | "unfinished";
  terms: Partial<shapes.Terms>;
  /** In a record of an earlier release, all is `question` until `openRun` has had Python read it. */
  parts: shapes.Parts;
  /** Where a record lacks them or its parts, absent until `openRun` has had Python read it. */
  warnings?: string[];
  /** The beginning of its output. */
  gist: string;
  /** Those of the files that it saved, if any. */
  fileNames?: string[];
  updated: number;
  follows?: string;
  /** The whole card, of which a proof holds only part. */
  listed?: shapes.Listed;
}

export interface KeptRun
  extends Pick<RunSummary, "status" | "terms" | "parts" | "follows" | "listed">,
    Omit<shapes.Result, "status" | "files"> {
  proof: shapes.Proof;
  files: Result["files"];
  /** The same files, as `file` events give them. */
  saved: shapes.SavedFile[];
  private: shapes.PrivateNotes[];
}

/** What has changed in this browser's storage. */
export interface StoredChange {
  /** `step`: a run has only gone on. `file`: one that a run has read was attached again, and `id` is its name. */
  what: "run" | "step" | "mount" | "note" | "file";
  id: string;
}

export interface Mounted
  extends shapes.Listed,
    Pick<shapes.Card, "id" | "skill" | "interface" | "invocation" | "version" | "content_hash"> {
  budget: unknown;
  mounted: number;
  checked: number;
  /** Seconds until its index is asked again. */
  ttl: number;
  /** Nothing uses it until it is mounted. */
  update: shapes.Update | null;
  /** Absent until its index is first asked. */
  lastCheck?: Omit<shapes.Recheck, "update"> & { at: number };
}

export interface Tool extends shapes.ToolDeclaration {
  call(input: string | Record<string, unknown>, overrides?: WearOptions): Promise<Result>;
}
