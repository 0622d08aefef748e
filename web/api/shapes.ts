/** Written by `python -m scripts.generate_types` from py/wearer/core/shapes. Change those, not this. */

export type Code =
  | "answer_needed"
  | "approval_needed"
  | "bad_answer"
  | "bad_batch"
  | "bad_brain"
  | "bad_card"
  | "bad_dataset"
  | "bad_dependency"
  | "bad_document"
  | "bad_evaluation"
  | "bad_file"
  | "bad_grant"
  | "bad_input"
  | "bad_key"
  | "bad_limit"
  | "bad_listing"
  | "bad_note"
  | "bad_option"
  | "bad_pin"
  | "bad_pointer"
  | "bad_proof"
  | "bad_review"
  | "bad_reply"
  | "bad_script"
  | "bad_secret"
  | "bad_shell"
  | "bad_signature"
  | "bad_task"
  | "bad_wallet"
  | "batch_running"
  | "broken_proof"
  | "broken_signature"
  | "budget_http_calls"
  | "budget_infer_calls"
  | "budget_memory"
  | "budget_output"
  | "budget_query_calls"
  | "budget_seconds"
  | "card_missing"
  | "card_unreachable"
  | "companion_unreachable"
  | "crashed"
  | "dataset_needed"
  | "dataset_too_large"
  | "denied"
  | "diverged"
  | "document_too_large"
  | "empty_reply"
  | "exit"
  | "extra_missing"
  | "flagged_note"
  | "folder_taken"
  | "foreign_folder"
  | "foreign_results"
  | "hash_mismatch"
  | "index_missing"
  | "index_unreachable"
  | "link_unreachable"
  | "local_blocked"
  | "many_cards"
  | "memory_needed"
  | "model_error"
  | "model_refused"
  | "model_unreachable"
  | "mount_changed"
  | "new_run_needed"
  | "newer_format"
  | "no_card"
  | "no_cards"
  | "no_memory"
  | "no_note"
  | "no_recording"
  | "no_run"
  | "no_site"
  | "no_start"
  | "origin_refused"
  | "other_shell"
  | "out_of_credit"
  | "port_taken"
  | "prompt_cut"
  | "proof_too_large"
  | "rate_limited"
  | "reply_cut"
  | "reply_needed"
  | "reply_too_large"
  | "request_too_large"
  | "run_busy"
  | "runtime_failed"
  | "secret_needed"
  | "server_down"
  | "shell_needed"
  | "shell_too_large"
  | "shell_unreachable"
  | "slow_document"
  | "stale_reply"
  | "stopped"
  | "storage"
  | "too_large"
  | "trap"
  | "undeclared_import"
  | "unfinished"
  | "unknown_card"
  | "unknown_import"
  | "unknown_model"
  | "unmounted"
  | "unsupported_browser"
  | "unsupported_shell"
  | "wallet_failed"
  | "worker_failed"
  | "wrong_call"
  | "wrong_key";

export type Status = "done" | "failed" | "refused" | "stopped" | "paused";

export interface Problem {
  code: Code;
  message: string;
}

export type DocumentFormat = "pdf" | "word" | "html" | "markdown" | "text";

export interface Document {
  /** All that the hermit gets. */
  text: string;
  format: DocumentFormat;
  /** Only a PDF has pages. */
  pages: number | null;
  characters: number;
  /** What could not be read, in sentences. */
  warnings: string[];
}

export interface SavedFile {
  /** A plain name on any system, and never a path. */
  name: string;
  type: FileType;
  size: number;
  base64: string;
  table?: Rows;
}

export type StepKind = "infer" | "http_get" | "query" | "ask";

/** What a run gets. Its host stores this with it, and one from an earlier release may lack any key. */
export interface Terms {
  /** Null if it needs none. */
  model: string | null;
  hosts: string[];
  /** As the wearer named them. */
  approvals: Record<string, Mode>;
  /** As they hold, for each import and each granted host. */
  modes: Record<string, Mode>;
  /** Until when a scope needs no asking, whose mode is to ask. */
  remembered: Record<string, number>;
  private: boolean;
  files: FileTerms[];
  secret_hosts: string[];
  budget: Budget;
  pay?: Pay;
  /** About what it was given. Those about its steps follow from them. */
  warnings: string[];
}

/** A run's task, taken apart. A part that it lacks is empty. */
export interface Parts {
  /** The conversation so far, in a follow-up. */
  carried: string;
  /** The wearer's own words. Each further argument is on a line of its own. */
  question: string;
  /** The notes that went with it, as the hermit got them. */
  notes: string;
  /** Where `question` is the JSON of named inputs. */
  inputs?: ShownInput[];
}

/** Stored beside a step, and no part of its proof. */
export interface PrivateNotes {
  reasoning?: string;
  echo_for?: string;
  /** What the provider needs sent back with this turn, such as its thinking. */
  echo?: string;
  n: number;
}

export interface Proof {
  format: number;
  fingerprint: string;
  start: Start;
  steps: Step[];
  end: End | null;
}

export interface Step {
  n: number;
  import: StepKind;
  request: string;
  reply: string;
  by: string;
  allowed: string;
  at: number;
  ms: number;
  notes: Notes;
  hash: string;
}

export type Stream = "stdout" | "stderr";

export interface Call {
  n: number;
  import: StepKind;
  at: number;
  /** Only its beginning. */
  request: string;
  /** Whether the wait is taken from the hermit's time. */
  counts: boolean;
}

export interface LoadingEvent {
  type: "loading";
  what: "runtime" | "shell" | "dataset";
  loaded: number;
  total: number;
}

/** A step that a resumed run already has. These come before `start`. */
export interface EarlierEvent {
  type: "earlier";
  step: Step;
  private?: PrivateNotes;
}

/** The proof as it stands before the hermit runs. */
export interface StartEvent {
  format: number;
  fingerprint: string;
  start: Start;
  steps: Step[];
  end: End | null;
  type: "start";
  parts: Parts;
  /** Null in a replay. */
  terms: Terms | null;
}

export interface KeptEvent {
  type: "kept";
  id: string;
}

/** Until `running`, the hermit has these seconds in place of its budget. */
export interface StartingEvent {
  type: "starting";
  /** No memory was kept from an earlier start, so this one may be slow. */
  first: boolean;
  seconds: number;
  /** What to report if those seconds pass. */
  overrun: Problem;
}

export interface RunningEvent {
  type: "running";
  seconds: number;
  /** What to report if those seconds pass. */
  overrun: Problem;
}

export interface OutputEvent {
  type: "output";
  stream: Stream;
  text: string;
}

export interface ProgressEvent {
  type: "progress";
  /** The hermit's own words, on one line. */
  text: string;
}

/** It takes the place of any earlier file of that name. */
export interface FileEvent {
  type: "file";
  file: SavedFile;
}

export interface CallEvent {
  n: number;
  import: StepKind;
  at: number;
  /** Only its beginning. */
  request: string;
  /** Whether the wait is taken from the hermit's time. */
  counts: boolean;
  type: "call";
}

export interface StepEvent {
  type: "step";
  step: Step;
  /** The proof's, now that it holds this step. */
  fingerprint: string;
  private?: PrivateNotes;
}

export interface RetryEvent {
  type: "retry";
  seconds: number;
  attempt: number;
  attempts: number;
  message: string;
}

export interface ReplayedEvent {
  type: "replayed";
  n: number;
}

export interface NoticeEvent {
  type: "notice";
  message: string;
}

export type WearEvent =
  | LoadingEvent
  | EarlierEvent
  | StartEvent
  | KeptEvent
  | StartingEvent
  | RunningEvent
  | OutputEvent
  | ProgressEvent
  | FileEvent
  | CallEvent
  | StepEvent
  | RetryEvent
  | ReplayedEvent
  | NoticeEvent;

export type InputKind =
  "text" | "number" | "integer" | "boolean" | "choice" | "date" | "document" | "documents" | "json";

export interface InputField {
  name: string;
  title: string;
  about: string;
  /** "json" is any schema that has no field of its own. */
  kind: InputKind;
  required: boolean;
  /** Null for none. */
  default: unknown;
  choices: unknown[];
  minimum: number | null;
  maximum: number | null;
}

export interface InputDocument {
  name: string;
  text: string;
  warnings?: string[];
}

/** Both are by the input's name. */
export interface InputsChecked {
  problems: Record<string, string>;
  /** What was given, as the hermit would get it. Documents are left out. */
  read: Record<string, string>;
}

export interface ShownInput {
  name: string;
  /** The beginning of its value, or the names of its documents. */
  text: string;
  document: boolean;
}

/** `text` and `choices` are the hermit's own words. */
export interface HermitQuestion {
  text: string;
  choices: string[];
  step: number;
  /** Why the last answer was refused, in our words. Empty at first. */
  problem: string;
}

/** The beginning of a table. */
export interface Rows {
  columns: string[];
  rows: string[][];
  left_out: number;
}

export type FileType =
  "image/png" | "image/jpeg" | "image/svg+xml" | "text/csv" | "text/plain" | "application/octet-stream";

export interface HandedBack {
  /** Without its marked lines. */
  stderr: string;
  files: SavedFile[];
  /** Its result for programs, or null. */
  data: unknown;
}

/** The site's word, until an entry is verified. */
export interface TrackRecord {
  summary: string;
  results: Entry[];
  reviews: Entry[];
  /** Of earlier shells that the site still has. */
  earlier: Entry[];
  /** What verifying does not prove. */
  limits: string;
  /** Why there are no entries. */
  problem: Problem | null;
}

export type Capability = "infer" | "http_get" | "query";

export type BudgetName = "seconds" | "memory_mb" | "infer_calls" | "http_calls" | "query_calls" | "output_mb";

/** A card as we write it. Keys that we do not read may stand beside these. */
export interface Card {
  id: string;
  version: string;
  world: string;
  skill: string;
  interface: string;
  invocation: string;
  url: string;
  content_hash: string;
  required_capabilities: string[];
  allowed_domains: string[] | null;
  required_secrets: Record<string, string>[];
  buffer_bytes: number;
  /** It may put questions to its wearer. */
  asks?: boolean;
  [other: string]: unknown;
}

export interface Listed {
  card: Card;
  /** Where the card came from. */
  source: string;
  /** The key that signed it, as `SHA256:…`. Null if none did. */
  signer?: string | null;
}

export interface Found {
  cards: Listed[];
  problems: Problem[];
  /** The text named one card, and did not merely match it. */
  exact: boolean;
}

export interface SecretNeed {
  name: string;
  about: string;
  optional: boolean;
  host: string;
  place: "header" | "param" | "basic" | "";
  field: string;
  prefix: string;
  as_text: boolean;
}

export interface DeclaredHost {
  host: string;
  private: boolean;
  /** A consent form may start with this host granted. */
  suggested: boolean;
}

export interface BudgetAdvice {
  defaults: Record<BudgetName, number>;
  /** The figures on the card. */
  suggested: Record<string, number>;
  ranges: Record<BudgetName, [number, number]>;
}

export interface Sheet {
  card: Card;
  /** Where the card came from. */
  source: string;
  /** The key that signed it, as `SHA256:…`. Null if none did. */
  signer?: string | null;
  provenance: boolean;
  size: number;
  /** It looks like a Python hermit. Only reading its source can tell. */
  python: boolean;
  capabilities: Capability[];
  imports: string[];
  extras: Record<string, unknown>;
  hosts: DeclaredHost[];
  /** False where some of the card's hosts cannot be read. */
  hosts_complete: boolean;
  secrets: SecretNeed[];
  wants_secret_as_text: boolean;
  /** The publisher's word, in a sentence. Empty if the card has none. */
  price?: string;
  takes_follow_ups: boolean;
  takes_notes: boolean;
  /** Empty for a hermit that takes one task. */
  inputs: InputField[];
  asks: boolean;
  example_dataset: string;
  recording: string;
  budget: BudgetAdvice;
  /** If the card has one. A page must ask for it. */
  track_record?: TrackRecord;
}

export interface Passage {
  text: string;
  runtime: boolean;
}

export interface Change {
  field: string;
  before: string;
  after: string;
}

/** Another shell, or another signer's card, that an index now lists under a mounted id. */
export interface Update {
  card: Card;
  /** Where the card came from. */
  source: string;
  /** The key that signed it, as `SHA256:…`. Null if none did. */
  signer?: string | null;
  changes: Change[];
  /** A sentence, if the key that the mount pins did not sign it. */
  warning?: string;
}

/** What a mount holds its id to. */
export interface Pin {
  hash: string;
  signer: string | null;
}

/** What became of a mounted hermit at the address that it came from. */
export interface Recheck {
  result: "unchanged" | "changed" | "delisted" | "unreachable";
  /** Why it is unreachable. */
  why: string;
  update: Update | null;
}

/** What a model's arguments to a tool give to `wear`. */
export interface ToolOptions {
  task?: string;
  inputs?: Record<string, unknown>;
}

export interface ToolDeclaration {
  name: string;
  description: string;
  /** A JSON Schema. */
  parameters: Record<string, unknown>;
}

export interface Connection {
  ok: boolean;
  url: string;
  models: string[];
  problem: Problem | null;
}

/** Overrules the loader's guesses. Rows are counted from 1, as in the file. */
export interface TableReading {
  /** 0 where there is none. */
  header_row?: number;
  decimal_mark?: "." | ",";
  date_order?: "dmy" | "mdy" | "ymd";
  /** By column name. */
  types?: Record<string, "text" | "number" | "date">;
  /** In place of the rows that were taken for totals. */
  leave_out?: number[];
}

export interface FileReading {
  /** 0 where there is none. */
  header_row?: number;
  decimal_mark?: "." | ",";
  date_order?: "dmy" | "mdy" | "ymd";
  /** By column name. */
  types?: Record<string, "text" | "number" | "date">;
  /** In place of the rows that were taken for totals. */
  leave_out?: number[];
  encoding?: string;
  /** For one sheet, over the file's own choices. */
  sheets?: Record<string, TableReading>;
}

export interface DataFile {
  name: string;
  /** Of the original bytes. */
  sha256: string;
  reading?: FileReading;
  /** Of the rules that it was read by, where the first would differ. */
  edition?: number;
}

export interface Column {
  name: string;
  type: string;
}

export interface Table {
  name: string;
  file: string;
  rows: number;
  columns: Column[];
  first_rows: (string | null)[][];
  /** The name of its sheet or list within the file, or empty. */
  part: string;
  /** The position of its file, from 0. */
  source: number;
  /** What was used, whether chosen or guessed. */
  reading: TableReading;
  /** Empty if the file is not text. */
  encoding: string;
}

export type ReadingChoice = "encoding" | "header_row" | "leave_out" | "types" | "decimal_mark" | "date_order";

export type FindingKind =
  | "note"
  | "encoding"
  | "above_header"
  | "taken_for_header"
  | "taken_for_data"
  | "rows_left_out"
  | "rows_kept"
  | "rows_absent"
  | "kept_as_text"
  | "text_among_numbers"
  | "merged_numbers"
  | "guessed_mark"
  | "unknown_mark"
  | "guessed_order"
  | "unknown_order"
  | "mixed_orders";

export interface Finding {
  kind: FindingKind;
  file: string;
  /** Empty if it is about the whole file. */
  table: string;
  /** Empty if it is about no one column. */
  column: string;
  text: string;
  /** The choice that would overrule it. */
  choice: ReadingChoice | null;
  /** How to use that choice, with {} in place of its name. */
  advice: string;
}

export interface Preview {
  files: DataFile[];
  tables: Table[];
  findings: Finding[];
  /** Each finding as a sentence. */
  warnings: string[];
}

export interface RememberedGrant {
  scope: string;
  card: string;
  hash: string;
  expires: number;
}

export interface Agreed {
  /** The wallet's address. Empty for Lightning. */
  payer: string;
  /** A person approved this very payment. */
  asked: boolean;
}

export interface Declined {
  declined: true;
}

/** Pay this Lightning invoice. It already counts as spent, even if this fails. */
export interface InvoiceNeed {
  kind: "invoice";
  purchase: Purchase;
  invoice: string;
}

export interface InvoicePaid {
  /** In hex, alone or within other text. It must not be stored. */
  preimage: string;
}

/** One transaction, on disk before it is answered: write if asked to, and then read. */
export interface LedgerNeed {
  kind: "ledger";
  account: string;
  run: string;
  write?: LedgerWrite;
}

export interface LedgerState {
  /** 0 for a new account. */
  version: number;
  /** Empty for a new account. */
  spent: Record<Currency, number>;
  /** The run's, oldest first. */
  intents: Intent[];
  written: boolean;
}

/** May this be bought? Nothing has been signed or recorded. A failure pauses the run. */
export interface PaymentNeed {
  kind: "payment";
  purchase: Purchase;
}

/** Sign as `typed_data.message.from`. The signature must not be stored. A failure pauses the run. */
export interface SignatureNeed {
  kind: "signature";
  purchase: Purchase;
  /** EIP-712, as `eth_signTypedData_v4` takes it. */
  typed_data: Record<string, unknown>;
  /** It has the nonce of an earlier one, so it cannot be charged as well. */
  again: boolean;
}

export interface Signed {
  signature: string;
}

export type Decision = "once" | "run" | "remember" | "deny";

export interface Failure {
  failure: string;
}

export interface Attached {
  attachment: Blob;
}

export interface Question {
  import: Capability;
  /** What "run" and "remember" would allow: "infer", "query", or a host. */
  scope: string;
  /** The exact prompt, URL or SQL. */
  request: string;
  card: string;
  hash: string;
}

export interface ApprovalNeed {
  import: Capability;
  /** What "run" and "remember" would allow: "infer", "query", or a host. */
  scope: string;
  /** The exact prompt, URL or SQL. */
  request: string;
  card: string;
  hash: string;
  kind: "approval";
}

export interface Decided {
  decision: string;
}

/** The approvals that are remembered at this moment. */
export interface RememberedNeed {
  kind: "remembered";
}

export interface Remembered {
  grants: RememberedGrant[];
}

export interface Message {
  role: "system" | "user" | "assistant";
  content: string;
}

/** A request, worded for a model that knows nothing of hermits: as one text, and as chat messages. */
export interface Prompt {
  prompt: string;
  messages: Message[];
}

export interface ReplyNeed {
  prompt: string;
  messages: Message[];
  kind: "reply";
  request: string;
}

export interface Replied {
  text: string;
  tokens_in?: number;
  tokens_out?: number;
  /** In the API's own word. One such as "length" pauses the run. */
  finish_reason?: string;
  /** The model did not see all of the prompt. It pauses the run. */
  prompt_cut?: boolean;
  /** Shown beside the answer, or as the cause of a cut. */
  warning?: string;
}

export interface QuestionNeed {
  text: string;
  choices: string[];
  step: number;
  /** Why the last answer was refused, in our words. Empty at first. */
  problem: string;
  kind: "question";
}

export interface Answered {
  text: string;
}

export interface ProbeNeed {
  kind: "probe";
  url: string;
}

export interface Probed {
  /** A request that needs no CORS got through. */
  reachable: boolean;
  redirects: boolean;
  /** The state of the browser's permission for local addresses. */
  permission: string;
  page: string;
  safari: boolean;
}

export interface HttpRequest {
  method: string;
  url: string;
  headers: Record<string, string>;
  body: string | null;
  timeout: number;
  limit: number;
}

/** The page sends it. */
export interface FetchNeed {
  method: string;
  url: string;
  headers: Record<string, string>;
  body: string | null;
  timeout: number;
  limit: number;
  kind: "fetch";
  /** Where redirects may lead: anywhere if null, nowhere if empty. */
  reach: string[] | null;
}

/** The worker sends it, without blocking, so that it can break off a reply that passes the limit. */
export interface XhrNeed {
  method: string;
  url: string;
  headers: Record<string, string>;
  body: string | null;
  timeout: number;
  limit: number;
  kind: "xhr";
}

/** The companion sends it. */
export interface RelayNeed {
  method: string;
  url: string;
  headers: Record<string, string>;
  body: string | null;
  timeout: number;
  limit: number;
  kind: "relay";
  /** Set when the reply should be a shell. */
  pin: string | null;
}

export interface Fetched {
  status: number;
  url: string;
  headers: Record<string, string>;
  attachment: Blob;
  /** Of a shell. A page on plain http cannot compute it. */
  digest?: string;
}

/** The caller's own shell, a copy that the page holds, or else the one at `url`. */
export interface ShellNeed {
  kind: "shell";
  url: string | null;
  pin: string | null;
  limit: number;
  /** The copy that a stored run keeps will do. */
  kept: boolean;
}

export interface ProofNeed {
  kind: "proof";
}

export interface FileNeed {
  kind: "file";
  position: number;
}

/** A zip of the runtime that Python hermits are packed with. */
export interface KitNeed {
  kind: "kit";
}

/** A zip of modules that are fetched only when they are first used. */
export interface BundleNeed {
  kind: "bundle";
  name: string;
}

/** The memory that was kept under this key. */
export interface StartedNeed {
  kind: "started";
  key: string;
}

/** Once it has stored the run's start, the page names the file to log its steps to. */
export interface LogNeed {
  kind: "log";
}

export interface LogName {
  name: string | null;
}

/** The worker must install Python's files. It has no answer. */
export interface LibraryNeed {
  kind: "library";
}

/** The worker must run the guest that Python has linked. It has no answer. */
export interface GuestNeed {
  kind: "guest";
}

export type Need =
  | ApprovalNeed
  | RememberedNeed
  | ReplyNeed
  | QuestionNeed
  | ProbeNeed
  | FetchNeed
  | XhrNeed
  | RelayNeed
  | ShellNeed
  | ProofNeed
  | FileNeed
  | KitNeed
  | BundleNeed
  | StartedNeed
  | LogNeed
  | LibraryNeed
  | GuestNeed
  | PaymentNeed
  | SignatureNeed
  | InvoiceNeed
  | LedgerNeed;

export type Citation = CitedNote | Followed;

export interface Excerpt {
  /** The earlier run's. */
  fingerprint: string;
  /** The id of its hermit. */
  card: string;
  /** A person's edit lies behind it. */
  edited: boolean;
  /** Null for the run's answer. */
  step: number | null;
  text: string;
  /** The last day on which it holds, as YYYY-MM-DD. */
  until: string | null;
}

export type FlagKind = "run_deleted" | "unverified" | "data_changed" | "replaced" | "expired";

export interface Flag {
  kind: FlagKind;
  /** The fault lies with a note or a run that this note's run was given. */
  inherited: boolean;
  message: string;
}

/** A host stores it under its `id`, in place of any other with that id. */
export interface Note {
  /** The earlier run's. */
  fingerprint: string;
  /** The id of its hermit. */
  card: string;
  /** A person's edit lies behind it. */
  edited: boolean;
  /** Null for the run's answer. */
  step: number | null;
  text: string;
  /** The last day on which it holds, as YYYY-MM-DD. */
  until: string | null;
  /** Follows from the run, the step and the text. */
  id: string;
  /** The beginning of its run's task. */
  task: string;
  kept_ms: number;
  /** The ids of the notes that it takes the place of. */
  replaces: string[];
  /** As of the last review. A stored note has none. */
  flags: Flag[];
  /** Its run's, as of the last review. */
  warnings: string[];
}

export interface NoteRequest {
  /** Without one, the run's answer. */
  step?: number | null;
  /** Without one, the whole answer or reply. */
  passage?: string | null;
  /** The last day on which it holds, as YYYY-MM-DD. */
  until?: string | null;
  replaces?: Note | null;
  /** The stored notes. One that is kept again goes on replacing what it did. */
  kept?: Note[];
}

/** What a host knows of a stored run that has ended. */
export interface KnownRun {
  fingerprint: string;
  /** From its start. */
  given: Citation[];
  /** From its start. */
  datasets: DataFile[];
  warnings?: string[];
  /** As they are, and are read, today. Matched by name. */
  files_now?: DataFile[];
  /** It was checked again, and does not verify. */
  refuted?: boolean;
}

/** All the stored notes, and at least the stored runs that they rest on. */
export interface Notebook {
  notes: Note[];
  runs: KnownRun[];
  /** The wearer's own date, as YYYY-MM-DD. */
  today: string;
}

/** A brain that the host asks for each reply: a function, a person or a command. */
export interface AskedBrain {
  kind: "asked";
  name: string;
}

export interface Budget {
  seconds?: number;
  memory_mb?: number;
  infer_calls?: number;
  http_calls?: number;
  query_calls?: number;
  output_mb?: number;
}

export interface Endpoint {
  kind: Dialect;
  url: string;
  model: string;
  key?: string;
  /** Refines headers and advice. */
  preset?: string;
  /** Puts a hermit's tools in the prompt. */
  tools?: "prompt";
  max_tokens?: number;
  /** For an Anthropic key that can act in several workspaces. */
  workspace?: string;
}

/** What joins a task from earlier runs. The run's proof cites it. */
export interface Giving {
  /** Their text goes after the task. A flagged one is refused. */
  notes?: Note[];
  /** An ended run, whose task and answer go before the task. */
  follow?: Proof;
}

export interface HostGrants {
  http_get?: string[];
}

export type Readings = FileReading | (FileReading | null)[];

/** Names a hermit. */
export interface Reference {
  /** An id, a card's address, its JSON text, or the card. */
  card?: string | Record<string, unknown> | null;
  /** Where a card object came from, as `find` reports it. */
  source?: string;
  /** A SHA-256. Any other shell is refused, whatever the card says. */
  hash?: string;
  /** If the card's address fails, take the same bytes from wherever they are. */
  anywhere?: boolean;
}

/** The options of `wear` that are the same in every language. */
export interface RunOptions {
  /** Their text goes after the task. A flagged one is refused. */
  notes?: Note[];
  /** An ended run, whose task and answer go before the task. */
  follow?: Proof;
  task?: string;
  args?: string[];
  /** By name, for a card that has `inputs`. */
  inputs?: Record<string, unknown>;
  /** Those that the first argument was read from. */
  documents?: InputDocument[];
  secrets?: Secret[];
  /** By import or host. What is granted and not named is allowed. */
  approvals?: Record<string, Mode>;
  /** The task or data is the wearer's own, so a host that is not named is asked for. */
  private?: boolean;
  /** Those of the document that the task was read from. */
  warnings?: string[];
  rewind?: Rewind;
  /** The reply that the resumed run holds, to go on with as it is. */
  accept?: Step;
  /** Overrules the guesses about the files in `grants.query`. */
  reading?: Readings;
  budget?: Budget;
}

/** The most that may be spent. Only the wearer sets it: never a card, a proof, a link or a caller. */
export interface Pay {
  /** In USDC, by x402. */
  dollars?: string | number;
  /** Over Lightning, by L402. */
  sats?: string | number;
  /** Runs that name the same account share the limit. By default a run has its own. */
  account?: string;
}

export interface Bundle {
  format: number;
  fingerprint: string;
  start: Start;
  steps: Step[];
  end: End | null;
  /** The runs that it cites, and those that they cite. */
  evidence?: Proof[];
}

/** A proof whose shape and chain are sound, or else the verdict on it. Nothing has been run. */
export interface Claim {
  proof: Bundle | null;
  parts: Parts | null;
  /** Says which replies a person wrote, if any. */
  caveat: string;
  warnings: string[];
  verdict: Verdict | null;
}

export interface End {
  exit_code: number | null;
  stdout: string;
  stderr: string;
  hash: string;
}

export interface Outcome {
  status: Status;
  exit_code: number | null;
  error: Problem | null;
  /** A reply that may not be whole. The hermit gets it only if it is accepted. */
  held?: Step;
  /** What a paused run waits to have answered. */
  question?: HermitQuestion;
}

/** Enough of a proof to say what it discloses. */
export interface Outline {
  start: Start;
  /** Their requests and replies may be left empty. */
  steps: Step[];
  stderr: string;
  /** How many runs its evidence holds. */
  earlier: number;
}

export interface Start {
  card: Card;
  args: string[];
  seed: string;
  started_ms: number;
  memory_mb: number;
  datasets: DataFile[];
  secret_hosts: string[];
  /** Set on a run that was rewound from another. */
  origin: Rewound | null;
  /** What it was given from earlier runs. Not in format 1. */
  given?: Citation[];
  hash: string;
}

export interface Verdict {
  ok: boolean;
  headline: string;
  reason: string;
  fingerprint?: string;
  code?: Code;
  /** The first step that differs. */
  step?: number | null;
  /** What the check lacked. The proof may well be honest. */
  unchecked?: Lacking;
  /** The steps whose reply was replaced in a rewind. */
  edited?: number[];
  /** The steps whose reply a person typed. */
  by_hand?: number[];
  /** Those of a run that verified. */
  warnings?: string[];
  /** The earlier runs that were bundled, and verified too. */
  checked_runs?: string[];
  /** The earlier runs that are cited, and not bundled. */
  unchecked_runs?: string[];
}

export interface Packed {
  card: Card;
  /** The card, as `wearer pack` writes it. */
  card_text: string;
  shell: Download;
  /** A zip of the sources, the card and the shell, if asked for. */
  folder: Download | null;
}

export interface PackProblem {
  code: Code;
  message: string;
  /** Empty if no one file is at fault. */
  file: string;
  /** From 1, or 0. */
  line: number;
}

export interface ProjectFile {
  /** Put it in the folder even if it is not packed. */
  publish?: boolean;
  path: string;
  content: string;
  /** The file is not UTF-8 text, and `content` is its bytes in base64. */
  base64?: boolean;
}

export interface Source {
  /** `other` is not a Python hermit. */
  runtime: "recognised" | "unrecognised" | "other";
  /** What can be relied on, in words. */
  summary: string;
  /** The author's, and any other that needs a reader's attention. */
  files: SourceFile[];
  /** Only if it is ours, unchanged. Any other is in `files`. */
  hermit_module: SourceFile | null;
  dependencies: PackedDependency[];
  about_dependencies: string;
}

/** What a reply's form holds. Every value is text, in lists and objects like those of its field. */
export interface Entered {
  text: string;
  /** Empty for an answer in words. */
  tool: string;
  /** By tool. */
  values: Record<string, unknown>;
  /** The calls after the first, in the same reply. */
  further?: EnteredCall[];
  /** The answer by its fields. Where present, it stands for `text`. */
  answer?: unknown;
}

export interface Exchange {
  capability: StepKind;
  /** The card's. */
  interface: string;
  request: string;
  /** Null while it is awaited. */
  reply: string | null;
}

export interface Explained {
  gist: string;
  /** Only what the prompt before did not hold. */
  request: Piece[];
  /** Whether anything was left out for that reason. */
  repeats: boolean;
  reply: Piece[];
}

export interface ReplyForm {
  tools: Field[];
  /** Whether one reply may use several. */
  several?: boolean;
  /** Where the hermit wants its answer as JSON. */
  answer?: Field;
  hint: string;
  entered: Entered;
}

/** An entry whose file bears out its summary. It is verified once each of its runs is. */
export interface EntryToReplay {
  runs: CitedRun[];
  /** Says where their shell is. */
  card: Record<string, unknown>;
  /** What has been shown by then. */
  shown: string;
}

/** Comes with every operation. */
export interface Surroundings {
  /** The hosts that the companion fetches from. */
  relay: string[];
}

export interface Searching {
  indexes: string[];
  /** What relative addresses start from. */
  base: string;
}

export interface FindInput {
  indexes: string[];
  /** What relative addresses start from. */
  base: string;
  text: string;
  mounted: Listed[];
}

export interface RecheckInput {
  indexes: string[];
  /** What relative addresses start from. */
  base: string;
  mounted: Record<string, unknown>;
  source: string;
}

export interface EntryInput {
  card: Record<string, unknown>;
  source: string;
  listed: Record<string, unknown>;
}

export interface HermitInput {
  indexes: string[];
  /** What relative addresses start from. */
  base: string;
  /** An id, a card's address, its JSON text, or the card. */
  card?: string | Record<string, unknown> | null;
  /** Where a card object came from, as `find` reports it. */
  source?: string;
  /** A SHA-256. Any other shell is refused, whatever the card says. */
  hash?: string;
  /** If the card's address fails, take the same bytes from wherever they are. */
  anywhere?: boolean;
  /** The name of the file that the caller supplied. */
  shell?: string;
  proof_size?: number;
}

export interface InspectInput {
  indexes: string[];
  /** What relative addresses start from. */
  base: string;
  /** An id, a card's address, its JSON text, or the card. */
  card?: string | Record<string, unknown> | null;
  /** Where a card object came from, as `find` reports it. */
  source?: string;
  /** A SHA-256. Any other shell is refused, whatever the card says. */
  hash?: string;
  /** If the card's address fails, take the same bytes from wherever they are. */
  anywhere?: boolean;
  /** The name of the file that the caller supplied. */
  shell?: string;
  proof_size?: number;
  /** Fetch that too, if the card has one. */
  track_record?: boolean;
}

export interface MountInput {
  indexes: string[];
  /** What relative addresses start from. */
  base: string;
  /** An id, a card's address, its JSON text, or the card. */
  card?: string | Record<string, unknown> | null;
  /** Where a card object came from, as `find` reports it. */
  source?: string;
  /** A SHA-256. Any other shell is refused, whatever the card says. */
  hash?: string;
  /** If the card's address fails, take the same bytes from wherever they are. */
  anywhere?: boolean;
  /** The name of the file that the caller supplied. */
  shell?: string;
  proof_size?: number;
  /** Fetch that too, if the card has one. */
  track_record?: boolean;
  /** By id. */
  mounted: Record<string, Pin>;
}

export interface AttachedFile {
  /** Stands for one File object in the page. */
  id: number;
  name: string;
  size: number;
}

export interface AttachInput {
  files: AttachedFile[];
}

export interface PreviewInput {
  files: AttachedFile[];
  reading?: Readings;
}

export interface ConnectInput {
  brain: Endpoint;
  think: boolean;
}

/** What the page keeps beside the proof that is resumed. */
export interface Stored {
  private: boolean;
  warnings: string[];
  notes: PrivateNotes[];
}

export interface RunInput {
  indexes: string[];
  /** What relative addresses start from. */
  base: string;
  /** An id, a card's address, its JSON text, or the card. */
  card?: string | Record<string, unknown> | null;
  /** Where a card object came from, as `find` reports it. */
  source?: string;
  /** A SHA-256. Any other shell is refused, whatever the card says. */
  hash?: string;
  /** If the card's address fails, take the same bytes from wherever they are. */
  anywhere?: boolean;
  /** The name of the file that the caller supplied. */
  shell?: string;
  proof_size?: number;
  /** Their text goes after the task. A flagged one is refused. */
  notes?: Note[];
  /** An ended run, whose task and answer go before the task. */
  follow?: Proof;
  task?: string;
  args?: string[];
  /** By name, for a card that has `inputs`. */
  inputs?: Record<string, unknown>;
  /** Those that the first argument was read from. */
  documents?: InputDocument[];
  secrets?: Secret[];
  /** By import or host. What is granted and not named is allowed. */
  approvals?: Record<string, Mode>;
  /** The task or data is the wearer's own, so a host that is not named is asked for. */
  private?: boolean;
  /** Those of the document that the task was read from. */
  warnings?: string[];
  rewind?: Rewind;
  /** The reply that the resumed run holds, to go on with as it is. */
  accept?: Step;
  /** Overrules the guesses about the files in `grants.query`. */
  reading?: Readings;
  budget?: Budget;
  files: AttachedFile[];
  brain?: Endpoint | AskedBrain | null;
  grants: HostGrants;
  pay?: Pay | null;
  remembered: RememberedGrant[];
  /** By id. */
  mounted: Record<string, Pin>;
  stored?: Stored;
  /** The run does not use them, and no answer may hold one. */
  other_keys?: string[];
  keep: boolean;
}

export interface ReplayInput {
  indexes: string[];
  /** What relative addresses start from. */
  base: string;
  /** An id, a card's address, its JSON text, or the card. */
  card?: string | Record<string, unknown> | null;
  /** Where a card object came from, as `find` reports it. */
  source?: string;
  /** A SHA-256. Any other shell is refused, whatever the card says. */
  hash?: string;
  /** If the card's address fails, take the same bytes from wherever they are. */
  anywhere?: boolean;
  /** The name of the file that the caller supplied. */
  shell?: string;
  proof_size?: number;
  budget?: Budget;
}

export interface KeepNoteInput {
  indexes: string[];
  /** What relative addresses start from. */
  base: string;
  /** An id, a card's address, its JSON text, or the card. */
  card?: string | Record<string, unknown> | null;
  /** Where a card object came from, as `find` reports it. */
  source?: string;
  /** A SHA-256. Any other shell is refused, whatever the card says. */
  hash?: string;
  /** If the card's address fails, take the same bytes from wherever they are. */
  anywhere?: boolean;
  /** The name of the file that the caller supplied. */
  shell?: string;
  proof_size?: number;
  /** Without one, the run's answer. */
  step?: number | null;
  /** Without one, the whole answer or reply. */
  passage?: string | null;
  /** The last day on which it holds, as YYYY-MM-DD. */
  until?: string | null;
  replaces?: Note | null;
  /** The stored notes. One that is kept again goes on replacing what it did. */
  kept?: Note[];
  /** What `replay` has just said of this proof. */
  verdict: Verdict;
}

/** With neither of these, the result is every note. */
export interface NotesInput {
  notes: Note[];
  runs: KnownRun[];
  /** The wearer's own date, as YYYY-MM-DD. */
  today: string;
  /** Gives the notes to offer with it, best first. */
  task?: string;
  /** Fingerprints. Gives the notes that deleting their runs would flag. */
  resting_on?: string[];
}

export interface TaskInput {
  /** Their text goes after the task. A flagged one is refused. */
  notes?: Note[];
  /** An ended run, whose task and answer go before the task. */
  follow?: Proof;
  task: string;
}

export interface Citing {
  /** For each run at hand, by its fingerprint. */
  given_to: Record<string, Citation[]>;
}

/** Gives the fingerprints of these runs, and of all that they rest on. */
export interface BehindInput {
  /** For each run at hand, by its fingerprint. */
  given_to: Record<string, Citation[]>;
  cited: string[];
}

/** Gives the fingerprints of the runs to put in a proof's `evidence`. */
export interface EvidenceInput {
  /** For each run at hand, by its fingerprint. */
  given_to: Record<string, Citation[]>;
  /** From the proof's start. */
  given: Citation[];
}

export interface StartInput {
  start: Start;
}

export interface InputsInput {
  card: Record<string, unknown>;
  inputs: Record<string, unknown>;
}

export interface StderrInput {
  /** As a proof's end has it. */
  stderr: string;
}

export interface StepsInput {
  steps: Step[];
}

export interface ToolsInput {
  cards: Record<string, unknown>[];
}

/** The hermit that some files were copied from. */
export interface Original {
  content_hash: string;
  publisher: string;
}

export interface PackInput {
  original?: Original;
  files: ProjectFile[];
  /** Empty for micropip's own. */
  package_index: string;
  folder: boolean;
}

/** One of the two is set. */
export interface Packing {
  packed: Packed | null;
  problem: PackProblem | null;
}

export interface ExchangeInput {
  exchange: Exchange;
}

export interface ExplainInput {
  exchange: Exchange;
  /** The last prompt ahead of it. */
  before: Exchange | null;
}

export interface EnteredInput {
  exchange: Exchange;
  entered: Entered;
}

/** The rest of the result has reached the page as events. */
export interface Ending {
  status: Status;
  exit_code: number | null;
  error: Problem | null;
  /** A reply that may not be whole. The hermit gets it only if it is accepted. */
  held?: Step;
  /** What a paused run waits to have answered. */
  question?: HermitQuestion;
  end: End | null;
  fingerprint: string;
  warnings: string[];
  data: unknown;
}

export interface ReplayEnding {
  status: Status;
  exit_code: number | null;
  error: Problem | null;
  /** A reply that may not be whole. The hermit gets it only if it is accepted. */
  held?: Step;
  /** What a paused run waits to have answered. */
  question?: HermitQuestion;
  end: End | null;
  fingerprint: string;
  warnings: string[];
  data: unknown;
  verdict: Verdict;
}

export interface OperationError {
  code: Code;
  message: string;
  status: Status;
  step: number | null;
}

export interface Operations {
  find: { input: FindInput; result: Found };
  inspect: { input: InspectInput; result: Sheet };
  mount: { input: MountInput; result: Sheet };
  doctrine: { input: HermitInput; result: Passage[] };
  source: { input: HermitInput; result: Source };
  project: { input: HermitInput; result: ProjectFile[] };
  pack: { input: PackInput; result: Packing };
  attach: { input: PreviewInput; result: Preview };
  read_document: { input: AttachInput; result: Document };
  explain: { input: ExplainInput; result: Explained };
  reply_form: { input: ExchangeInput; result: ReplyForm };
  write_reply: { input: EnteredInput; result: string };
  connect: { input: ConnectInput; result: Connection };
  terms: { input: RunInput; result: Terms };
  prepare: { input: RunInput; result: null };
  run: { input: RunInput; result: Ending };
  replay: { input: ReplayInput; result: ReplayEnding };
  claim: { input: HermitInput; result: Claim };
  exportable: { input: HermitInput; result: Bundle };
  disclosed: { input: Outline; result: string[] };
  parts: { input: StartInput; result: Parts };
  check_inputs: { input: InputsInput; result: InputsChecked };
  handed_back: { input: StderrInput; result: HandedBack };
  warnings: { input: StepsInput; result: string[] };
  keep_note: { input: KeepNoteInput; result: Note };
  notes: { input: NotesInput; result: Note[] };
  whole_task: { input: TaskInput; result: string };
  runs_behind: { input: BehindInput; result: string[] };
  evidence: { input: EvidenceInput; result: string[] };
  recheck: { input: RecheckInput; result: Recheck };
  entry_to_replay: { input: EntryInput; result: EntryToReplay };
  tools: { input: ToolsInput; result: ToolDeclaration[] };
  tool_options: { input: InputsInput; result: ToolOptions };
}

export type Mode = "allow" | "ask" | "deny";

export type Dialect = "openai" | "responses" | "anthropic" | "gemini";

export interface Secret {
  host: string;
  header?: string;
  param?: string;
  /** The value is "user:password", or a key that is the user name. */
  basic?: boolean;
  value: string;
  /** In a terminal, where `value` came from. A run keeps this name. */
  variable?: string;
}

export interface Rewind {
  step: number;
  reply?: string;
}

export interface FileTerms {
  name: string;
  reading: FileReading;
}

export type Currency = "dollars" | "sats";

export type Paying = "paid" | "unknown" | "token reused" | "not paid";

/** A payment, in the words that the wearer is shown. */
export interface Purchase {
  currency: Currency;
  amount: string;
  /** A test network's name says so. */
  network: string;
  test: boolean;
  /** Null for Lightning. */
  chain_id: number | null;
  payee: string;
  url: string;
  /** Before this payment. */
  spent: string;
  /** Before this payment. */
  left: string;
}

/** A payment that was about to be sent. It holds nothing that could be spent. */
export interface Intent {
  /** The authorization's nonce, or the invoice's payment hash. */
  id: string;
  currency: Currency;
  amount: number;
  network: string;
  payee: string;
  payer: string;
  origin: string;
  url_hash: string;
  valid_before: number;
  decision: string;
  /** Empty until the payment is known to have been made. */
  transaction: string;
  /** The step that got what was paid for. */
  delivered: number | null;
}

export interface LedgerWrite {
  /** Write nothing unless the account is still at this version. Then add 1 to it. */
  version: number;
  /** Replaces the account's. */
  spent: Record<Currency, number>;
  /** Replaces the run's intent with this id, or else comes after its others. */
  intent: Intent;
}

export interface Rewound {
  fingerprint: string;
  step: number;
  at: number;
}

export interface Cited {
  /** The earlier run's. */
  fingerprint: string;
  /** The id of its hermit. */
  card: string;
  /** A person's edit lies behind it. */
  edited: boolean;
}

export interface CitedNote {
  /** The earlier run's. */
  fingerprint: string;
  /** The id of its hermit. */
  card: string;
  /** A person's edit lies behind it. */
  edited: boolean;
  /** Null for the run's answer. */
  step: number | null;
  text: string;
  /** The last day on which it holds, as YYYY-MM-DD. */
  until: string | null;
  kind: "note";
}

export interface Followed {
  /** The earlier run's. */
  fingerprint: string;
  /** The id of its hermit. */
  card: string;
  /** A person's edit lies behind it. */
  edited: boolean;
  kind: "follow";
}

/** What a model gave besides its reply. Only a proof from an earlier release holds it. */
export interface Reasoning {
  reasoning?: string;
  echo_for?: string;
  /** What the provider needs sent back with this turn, such as its thinking. */
  echo?: string;
}

/** For the timeline and for resuming. No floats, which hash differently in other languages. */
export interface Notes {
  reasoning?: string;
  echo_for?: string;
  /** What the provider needs sent back with this turn, such as its thinking. */
  echo?: string;
  tokens_in?: number;
  tokens_out?: number;
  cut_from?: number;
  status?: number;
  price?: string;
  error?: boolean;
  rows?: number;
  truncated?: boolean;
  warning?: string;
  /** The fingerprint of the earlier run that this reply was taken from. */
  reused_from?: string;
  payment?: Paying;
  /** The payment in a sentence, or why none was made. */
  receipt?: string;
  /** Steps with the same id are tries at one payment. */
  payment_id?: string;
  currency?: Currency;
  /** In millionths of a dollar, or thousandths of a sat. */
  amount?: number;
  network?: string;
  payee?: string;
  decision?: string;
  /** As the seller names it. For Lightning, the payment hash. */
  transaction?: string;
}

export interface Result {
  status: Status;
  exit_code: number | null;
  error: Problem | null;
  /** A reply that may not be whole. The hermit gets it only if it is accepted. */
  held?: Step;
  /** What a paused run waits to have answered. */
  question?: HermitQuestion;
  /** Without its marked lines. */
  stderr: string;
  files: SavedFile[];
  /** Its result for programs, or null. */
  data: unknown;
  warnings: string[];
  stdout: string;
  proof: Proof | null;
}

export type Lacking = "time" | "memory" | "shell" | "retry" | "newer_wearer" | "whole_link";

/** All its texts are safe to show: what would be invisible or misleading is spelled out. */
export interface SourceFile {
  path: string;
  size: number;
  cautions: string[];
  /** Each with its number, or 0 where a line goes on. */
  lines: [number, string][];
}

/** Its name and version are the word of whoever packed it. */
export interface PackedDependency {
  name: string;
  version: string;
  files: SourceFile[];
}

export interface Download {
  name: string;
  base64: string;
}

export type FieldKind = "text" | "integer" | "number" | "choice" | "any" | "object" | "list" | "pairs";

export interface Piece {
  title: string;
  text: string;
  table?: Rows;
  /** Background, which is shown on demand. */
  folded?: boolean;
}

export interface Field {
  name: string;
  about: string;
  kind: FieldKind;
  required: boolean;
  options: string[];
  /** Fields: an object's members, or the one that each item of a list fills. */
  inner: unknown[];
}

export interface EnteredCall {
  tool: string;
  /** By tool. */
  values: Record<string, unknown>;
}

/** One evaluation or review. */
export interface Entry {
  /** The site's summary of its file, from which the rest is worded. */
  listed: Record<string, unknown>;
  /** A review's score, or that of each model. */
  headlines: string[];
  /** The reviewer's words. */
  text: string;
  about: string;
}

export interface CitedRun {
  title: string;
  /** As JSON. */
  proof: string;
}

/** What answers each kind of need. */
export interface Answers {
  approval: Decided | Failure;
  remembered: Remembered;
  reply: Replied | Failure;
  question: Answered | Failure;
  probe: Probed;
  fetch: Fetched | Failure;
  xhr: Fetched | Failure;
  relay: Fetched | Failure;
  shell: Fetched | Failure;
  proof: Attached;
  file: Attached;
  kit: Attached;
  bundle: Attached;
  started: Attached | Failure;
  log: LogName;
  payment: Agreed | Declined | Failure;
  signature: Signed | Declined | Failure;
  invoice: InvoicePaid | Failure;
  ledger: LedgerState | Failure;
}

export const BY_EDIT = "the wearer's edit";

export const BY_HAND = "the wearer, by hand";

export const DEFAULT_REMOTE = "https://gather.is";

export const DENIED = "denied by the wearer";

export const NEARBY_HOST =
  "^(0|10|127|24\\d|25[0-5])(\\.\\d+){3}$|^(192\\.168|169\\.254|198\\.1[89]|172\\.(1[6-9]|2\\d|3[01]))(\\.\\d+){2}$|^100\\.(6[4-9]|[7-9]\\d|1[01]\\d|12[0-7])(\\.\\d+){2}$|^\\[(::1?\\]|(f[cd]..|fe[89ab].):)|^[^.:]+$|(\\.localhost|\\.local|\\.internal|\\.lan|\\.home\\.arpa)$";

export const NOT_GRANTED = "not granted";

export const PRIVATE_NOTES = ["reasoning", "echo_for", "echo"];

export const PROOF_ELEMENT = '<script type="application/json" id="hermit-proof">';

export const REFUTED = { ok: false, headline: "Not verified", reason: "" } as const;

export const SPENT_BUDGETS = {
  budget_seconds: "seconds",
  budget_output: "output_mb",
  budget_infer_calls: "infer_calls",
  budget_http_calls: "http_calls",
  budget_query_calls: "query_calls",
} as const;

export const UNCHECKED = {
  budget_seconds: {
    ok: false,
    headline: "Could not be checked",
    reason: "Replaying it takes more time than was allowed. Allow more (in a terminal, with `--seconds`).",
    unchecked: "time",
  },
  stopped: {
    ok: false,
    headline: "Could not be checked",
    reason: "The check was stopped before it reached the end. Start it again.",
    unchecked: "retry",
  },
  memory_needed: { ok: false, headline: "Could not be checked", reason: "", unchecked: "memory" },
  newer_format: { ok: false, headline: "Could not be checked", reason: "", unchecked: "newer_wearer" },
  shell_needed: { ok: false, headline: "Could not be checked", reason: "", unchecked: "shell" },
  shell_unreachable: { ok: false, headline: "Could not be checked", reason: "", unchecked: "shell" },
  companion_unreachable: { ok: false, headline: "Could not be checked", reason: "", unchecked: "retry" },
  crashed: { ok: false, headline: "Could not be checked", reason: "", unchecked: "retry" },
  index_unreachable: { ok: false, headline: "Could not be checked", reason: "", unchecked: "retry" },
  link_unreachable: { ok: false, headline: "Could not be checked", reason: "", unchecked: "retry" },
  no_memory: { ok: false, headline: "Could not be checked", reason: "", unchecked: "retry" },
  runtime_failed: { ok: false, headline: "Could not be checked", reason: "", unchecked: "retry" },
  unsupported_browser: { ok: false, headline: "Could not be checked", reason: "", unchecked: "retry" },
} as const;

export const WALL_SOURCE = "^https?://(\\*\\.)?[a-z0-9-]+(\\.[a-z0-9-]+)*(:[0-9]+)?$";

export const WARNING_NOTES = ["cut_from", "truncated", "warning"];
