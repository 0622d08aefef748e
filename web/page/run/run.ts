/** One run, with its own hermit, task, terms and result. It goes on whatever is on show. */

import {
  type Call,
  type Decision,
  type HermitQuestion,
  handedBack,
  hasMarks,
  type KeptRun,
  type PaymentQuestion,
  type Prompt,
  type Proof,
  problemOf,
  type Question,
  replay,
  type SavedFile,
  type Start,
  type Step,
  type Terms,
  type Verdict,
  type VerifyOptions,
  type Wallet,
  type Watching,
  type WearEvent,
  type WearOptions,
  wear,
} from "../../wearer";
import type { Draft } from "../form/draft";
import { briefWorkDone } from "../form/turns";
import { chosenBrain, nameOf } from "../models/brain";
import { allKeys } from "../models/keys";
import { changed } from "../ui/changes";
import type { Preview } from "./recordings";
import { noteEvent } from "./run-events";
import { lockRun } from "./run-lock";
import {
  answered,
  askForAnswer,
  askForReply,
  askToApprove,
  askToPay,
  type ReadyAnswer,
} from "./run-questions";
import { NO_OUTPUT, showKept, stored, watchOtherTab } from "./run-storage";

type Ending = Pick<KeptRun, "status" | "exit_code" | "error"> &
  Partial<Pick<KeptRun, "warnings" | "held">> & { verdict?: Verdict };
export type RunStatus = KeptRun["status"] | "running" | "elsewhere" | "claimed" | "checking";

type Output = Pick<KeptRun, "stdout" | "stderr" | "saved" | "data">;

/** The runs that this tab has begun and the wearer has not yet seen end. */
export const underWay = new Set<Run>();

export class Run {
  /** In the history. */
  id?: string;
  follows?: string;
  /** What is to join its task, until it has started. */
  giving?: Pick<WearOptions, "notes" | "follow" | "warnings" | "task" | "inputs">;
  proof?: Proof;
  start?: Start;
  parts?: KeptRun["parts"];
  steps: Step[] = [];
  notices: string[] = [];
  stdout = "";
  stderr = "";
  files: SavedFile[] = [];
  data: unknown = null;
  /** The hermit's last word on what it is doing. */
  progress?: string;
  /** The hermit's, until its answer is a step. It outlasts a Stop and a reload. */
  question?: HermitQuestion;
  /** Set while the running hermit waits for that. */
  giveAnswer?: (text: string) => void;
  ending?: Ending;
  /** Why its answer may not be whole. */
  warnings: string[] = [];
  /** Those about what it was given, such as a document. Its proof does not hold them. */
  givenWarnings: string[] = [];
  /** A reply that is paid for and not whole. It is no step until the wearer accepts it. */
  held?: Step;
  /** A model's reasoning, by step. It is in no proof. */
  reasoning = new Map<number, string | undefined>();
  /** To be applied when it starts. It waits here while the run asks for a file or a secret. */
  rewind?: WearOptions["rewind"];
  /** The budget that it last ran under. */
  budget?: Terms["budget"];
  /** Those of its present attempt, once that has started. */
  terms?: Terms;
  /** The proof that is being checked, and how. */
  checking?: { file: Blob; options: VerifyOptions };
  /** The proof that it takes over from. */
  branchedFrom?: Blob;
  /** Which of a claim's replies a person wrote. */
  caveat = "";
  /** A recording's own word for its answer, on show until its replay ends. */
  preview?: Preview;
  /** Its preview was shown, and the replay did not confirm it. */
  isWithdrawn = false;
  waitingOn?: Call;
  isFirstStart = false;
  /** The model that it last ran with, in words. */
  answerer?: string;
  retry?: Extract<WearEvent, { type: "retry" }> & { until: number };
  approval?: Question & { decide(decision: Decision): void };
  payment?: PaymentQuestion & { decide(wallet: Wallet | false): void };
  /** The call that the wearer last agreed to pay for. */
  payingFor?: Call;
  asking?: Prompt & { request: string; reply(text: string): void };
  /** Whether it, or a run that it comes from, was or may have been given a document, data or a note. */
  isPrivate: boolean;
  /** Whether it, or a run that it comes from, could read what an embedding page cannot. */
  readsReadersOwn = false;
  /** Set while it runs in this tab, anew for each resume. */
  attempt?: AbortController;
  isElsewhere = false;

  /** `draft` is its hermit's form. */
  constructor(
    readonly kind: "own" | "recording" | "proof",
    readonly draft: Draft,
    public asked = "",
  ) {
    this.isPrivate = kind === "proof"; // a proof does not say where its task came from
  }

  /** The wearer's own words, without notes or an earlier conversation. */
  get task() {
    return this.parts?.question ?? this.preview?.task ?? this.asked;
  }

  get status(): RunStatus {
    if (this.isElsewhere) return "elsewhere";
    if (this.preview) return "checking";
    if (!this.attempt && this.proof && this.ending?.verdict?.unchecked) return "claimed";
    return this.attempt ? "running" : (this.ending?.status ?? (this.proof ? "claimed" : "running"));
  }

  get isLive() {
    return this.status === "running" || this.status === "checking" || this.isElsewhere;
  }

  get needsWearer() {
    return Boolean(this.approval ?? this.payment ?? this.asking ?? this.giveAnswer);
  }

  get takesAnswer() {
    return Boolean(this.giveAnswer ?? (this.question && this.draft.sheet && !this.isLive));
  }

  /** The name under which a half-written answer is kept. */
  get unsentAnswer() {
    return `answer:${(this.steps.at(-1) ?? this.start)?.hash}`;
  }

  get canRewind() {
    return Boolean(this.proof && this.draft.sheet && !this.isLive && !this.rewind);
  }

  /** Without `output`, it shows what the proof claims. */
  show(proof: Proof, output?: Output) {
    Object.assign(this, { proof, start: proof.start, steps: proof.steps });
    if (output) this.showOutput(output);
    else this.showClaimed(proof);
    return this;
  }

  /** Starts it, or goes on from where it is, with `accept` or `answer` as its next step. */
  async wear({ accept, answer }: { accept?: Step; answer?: ReadyAnswer } = {}) {
    const { naming, settings } = this.draft;
    if (this.attempt || !settings) return;
    const { options } = settings;
    const brain = chosenBrain((prompt) => askForReply(this, prompt));
    Object.assign(this, { answerer: nameOf(brain), budget: options.budget, terms: undefined });
    this.isPrivate ||= this.draft.isPrivate;
    this.readsReadersOwn ||= this.isPrivate || settings.usesReadersOwn;
    underWay.add(this);
    let lock: ReturnType<typeof lockRun> | undefined;
    const locked = await this.follow(async ({ signal, onEvent }) => {
      if (this.start && !this.rewind) {
        lock = lockRun(this.start);
        if (!(await lock)) return undefined;
        // Another tab may have gone on since this one last looked.
        const kept = await stored(this);
        if (kept && kept.proof.steps.length >= this.steps.length) showKept(this, kept);
      }
      await Promise.race([
        briefWorkDone(),
        new Promise((resolve) => signal.addEventListener("abort", resolve)),
      ]);
      return wear({
        ...{ ...naming, ...options, signal, follows: this.follows, private: this.isPrivate },
        ...(this.proof
          ? { resume: this.proof, rewind: this.rewind, accept }
          : { task: this.asked, ...this.giving }),
        brain,
        otherKeys: allKeys(),
        ask: (question) => askForAnswer(this, question, answer),
        approve: (question) => askToApprove(this, question),
        approvePayment: (question) => askToPay(this, question),
        onEvent(event) {
          if (event.type === "start") lock ??= lockRun(event.start);
          onEvent(event);
        },
      });
    });
    (await lock)?.();
    if (!locked) watchOtherTab(this);
  }

  async check(file: Blob, options: VerifyOptions) {
    this.checking = { file, options };
    this.isWithdrawn = false;
    await this.follow((watching) => replay(file, { ...options, ...watching }));
  }

  end(ending: Ending) {
    this.isWithdrawn = Boolean(this.preview) && !ending.verdict?.ok;
    this.preview = undefined;
    this.ending = ending;
    // An attempt that was refused, or a check that could not be made, leaves what was known.
    const warnings = ending.verdict?.warnings ?? ending.warnings;
    if (warnings?.length) this.warnings = warnings;
    this.held = ending.held ?? this.held;
  }

  stop() {
    this.attempt?.abort();
  }

  showOutput({ stdout, stderr, saved, data }: Output) {
    Object.assign(this, { stdout, stderr, files: saved, data });
  }

  private async showClaimed(proof: Proof) {
    const { stdout = "", stderr = "" } = proof.end ?? {};
    this.showOutput({ ...NO_OUTPUT, stdout, stderr: hasMarks(proof) ? "" : stderr });
    try {
      const handed = await handedBack(proof);
      if (this.proof === proof && !this.attempt) Object.assign(this, handed);
    } catch (error) {
      this.notices.push(`Its files could not be read. ${problemOf(error).message}`);
    }
    changed();
  }

  /** Says whether `work` gave a result. */
  private async follow(
    work: (
      watching: Required<Watching>,
    ) => Promise<(Ending & { proof: Proof | null; data?: unknown }) | undefined>,
  ) {
    this.attempt = new AbortController();
    this.notices = [];
    this.isFirstStart = false;
    changed();
    const result = await work({
      signal: this.attempt.signal,
      onEvent: (event) => noteEvent(this, event),
    }).catch((error) => ({
      status: "refused" as const,
      error: problemOf(error),
      exit_code: null,
      proof: null,
    }));
    if (result) this.end(result);
    this.proof = result?.proof ?? this.proof;
    if (result && "data" in result) this.data = result.data;
    this.attempt = this.waitingOn = this.retry = this.progress = undefined;
    answered(this, undefined);
    return Boolean(result);
  }
}
