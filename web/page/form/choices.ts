/** What the wearer allows one hermit. Secrets and files stay in memory. */

import {
  type Budget,
  type Mode,
  type RunSummary,
  type Secret,
  type SecretNeed,
  type Sheet,
  setting,
} from "../../wearer";
import { Attachments } from "./attachments";
import { Spending } from "./spending";

type Modes = Record<string, Mode>;

/** By card id, with the hash of the shell that they were chosen for. */
const keptModes = setting<[string, Modes, string?][]>("modes", []);
const MOST_KEPT = 200;

/** Any card can claim an id, so another shell inherits only what makes a run stricter. */
function modesKeptFor({ id, content_hash }: Sheet["card"]) {
  const [, modes = {}, hash] = keptModes.get().find(([kept]) => kept === id) ?? [];
  return new Map(Object.entries(modes).filter(([, mode]) => mode !== "allow" || hash === content_hash));
}

const hostsIn = (typed: string) => [...new Set(typed.split(/[\s,]+/).filter(Boolean))];

export class Choices {
  budget: Budget;
  /** The card's hosts that are ticked. */
  hosts: Set<string>;
  secrets: (SecretNeed & { value: string })[];
  data = new Attachments();
  spending = new Spending();
  typedHosts = "";
  private modes: Map<string, Mode>;
  /** The mode of a typed host that was just erased, for the one that is typed in its place. */
  private erasedMode?: Mode;

  constructor(private readonly sheet: Sheet) {
    this.budget = { ...sheet.budget.defaults };
    this.hosts = new Set(this.suggestedHosts);
    this.secrets = sheet.secrets.filter((need) => !need.as_text).map((need) => ({ ...need, value: "" }));
    this.modes = modesKeptFor(sheet.card);
  }

  /** `sheet` must be of the same shell. */
  copy(sheet = this.sheet) {
    const { budget, hosts, secrets, typedHosts } = this;
    const copy = Object.assign(new Choices(sheet), structuredClone({ budget, hosts, secrets, typedHosts }));
    copy.modes = new Map(this.modes);
    copy.data = this.data.copy();
    copy.spending = new Spending(this.spending.limit);
    return copy;
  }

  /** Puts back what the wearer chose for a run in their own history. */
  restore({ hosts = [], budget, approvals = {}, pay }: RunSummary["terms"]) {
    const isListed = (host: string) => this.sheet.hosts.some((each) => each.host === host);
    this.hosts = new Set(hosts.filter(isListed));
    this.typedHosts = hosts.filter((host) => !isListed(host)).join(", ");
    Object.assign(this.budget, budget);
    this.spending = new Spending(pay);
    this.modes = new Map([...this.modes, ...Object.entries(approvals)]);
  }

  get grantedHosts() {
    return [...new Set([...this.hosts, ...hostsIn(this.typedHosts)])];
  }

  /** A scope is an import's name, or a granted host. */
  modeOf(scope: string, isPrivate = false): Mode {
    if (scope !== "http_get" && !this.grantedHosts.includes(scope)) return this.modes.get(scope) ?? "allow";
    return this.modes.get(scope) ?? this.modes.get("http_get") ?? (isPrivate ? "ask" : "allow");
  }

  /** The hosts that are asked about only because a run is private. */
  get guardedHosts() {
    return this.grantedHosts.filter((host) => this.modeOf(host, true) !== this.modeOf(host));
  }

  setMode(scope: string, mode: Mode) {
    this.modes.set(scope, mode);
    this.keepModes();
  }

  /** A host that is edited keeps its mode. */
  typeHosts(typed: string) {
    const [before, after] = [hostsIn(this.typedHosts), hostsIn(typed)];
    for (const gone of before.filter((host) => !after.includes(host) && !this.hosts.has(host))) {
      if (this.modes.get(gone) !== "allow") this.erasedMode = this.modes.get(gone) ?? this.erasedMode;
      this.modes.delete(gone);
    }
    const added = after.filter((host) => !before.includes(host));
    for (const host of added)
      if (this.erasedMode && !this.modes.has(host)) this.modes.set(host, this.erasedMode);
    if (added.length) this.erasedMode = undefined;
    this.typedHosts = typed;
    this.keepModes();
  }

  /** Whether a run would read anything that the hermit's publisher, or an embedding page, could not. */
  get usesReadersOwn() {
    const isPublic = (host: string) => this.suggestedHosts.includes(host);
    return !this.data.areAllSamples || this.typedSecrets.length > 0 || !this.grantedHosts.every(isPublic);
  }

  /** As options for `wear`. */
  get terms() {
    const scopes: string[] = [...this.sheet.capabilities, ...this.grantedHosts];
    return {
      budget: { ...this.budget },
      approvals: Object.fromEntries([...this.modes].filter(([scope]) => scopes.includes(scope))),
      grants: { http_get: this.grantedHosts, query: this.data.files },
      reading: this.data.reading,
      secrets: this.typedSecrets,
      pay: this.spending.limit,
    };
  }

  private get suggestedHosts() {
    return this.sheet.hosts.filter(({ suggested }) => suggested).map(({ host }) => host);
  }

  private get typedSecrets() {
    return this.secrets
      .filter(({ value }) => value.trim())
      .map(({ host, place, field, prefix, value }): Secret => {
        const whole = value.startsWith(prefix) ? value : prefix + value;
        return { host, [place || "header"]: place === "basic" || field, value: whole };
      });
  }

  private keepModes() {
    const { id, content_hash } = this.sheet.card;
    const others = keptModes.get().filter(([other]) => other !== id);
    keptModes.set([...others.slice(-MOST_KEPT), [id, Object.fromEntries(this.modes), content_hash]]);
  }
}
