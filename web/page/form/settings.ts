/** What the wearer allows one hermit, as a form reads and edits it. It holds no copy of anything. */

import type {
  Budget,
  DataFile,
  FileReading,
  Mode,
  Pay,
  Secret,
  SecretNeed,
  Sheet,
  Terms,
} from "../../wearer";
import { Attachments } from "./attachments";
import type { Draft } from "./draft";
import { amend, recordOf } from "./record";
import { limitOf } from "./spending";

/** What is never stored. */
interface InTab {
  secrets: (SecretNeed & { value: string })[];
  data: Attachments;
  pay?: Pay;
  /** The mode of a typed host that was just erased, for the one that is typed in its place. */
  erasedMode?: Mode;
  /** The form that was opened last, whose task the next one takes. */
  form?: Draft;
}

/** Of the run that a form was opened beside. It holds wherever the wearer has said nothing. */
export type Earlier = Partial<Terms> & { datasets?: DataFile[] };

/** By whole card, since a card says where its secrets go. */
const inTab = new Map<string, InTab>();

const hostsIn = (typed: string) => [...new Set(typed.split(/[\s,]+/).filter(Boolean))];
const keyOf = ({ size, name }: File) => `${size} ${name}`;

export class Settings {
  constructor(
    private readonly sheet: Sheet,
    private readonly earlier: Earlier = {},
  ) {}

  get tab() {
    const key = JSON.stringify(this.sheet.card);
    const secrets = this.sheet.secrets
      .filter((need) => !need.as_text)
      .map((need) => ({ ...need, value: "" }));
    if (!inTab.has(key)) inTab.set(key, { secrets, data: new Attachments() });
    return inTab.get(key) as InTab;
  }

  get data() {
    return this.tab.data;
  }

  /** For the wearer's own hermit, packed again. */
  takeOver(other: Settings) {
    amend(this.sheet, recordOf(other.sheet));
    Object.assign(this.tab, other.tab);
  }

  get tickedHosts() {
    const { ticks } = recordOf(this.sheet);
    return this.sheet.hosts
      .filter(({ host, suggested }) => ticks?.[host] ?? this.earlier.hosts?.includes(host) ?? suggested)
      .map(({ host }) => host);
  }

  tick(host: string, isTicked: boolean) {
    amend(this.sheet, { ticks: { ...recordOf(this.sheet).ticks, [host]: isTicked } });
  }

  get typedHosts() {
    const unlisted = this.earlier.hosts?.filter(
      (host) => !this.sheet.hosts.some((each) => each.host === host),
    );
    return recordOf(this.sheet).typedHosts ?? unlisted?.join(", ") ?? "";
  }

  /** A host that is edited keeps its mode. */
  typeHosts(typedHosts: string) {
    const { tab, tickedHosts, modes } = this;
    const [before, after] = [hostsIn(this.typedHosts), hostsIn(typedHosts)];
    for (const gone of before.filter((host) => !after.includes(host) && !tickedHosts.includes(host))) {
      if (modes.get(gone) !== "allow") tab.erasedMode = modes.get(gone) ?? tab.erasedMode;
      modes.delete(gone);
    }
    const added = after.filter((host) => !before.includes(host));
    for (const host of added) if (tab.erasedMode && !modes.has(host)) modes.set(host, tab.erasedMode);
    if (added.length) tab.erasedMode = undefined;
    amend(this.sheet, { typedHosts, modes: Object.fromEntries(modes) });
  }

  get hosts() {
    return [...new Set([...this.tickedHosts, ...hostsIn(this.typedHosts)])];
  }

  /** As the wearer named them, by import or host. Only a run's terms say which mode holds. */
  get modes() {
    const { modes } = recordOf(this.sheet);
    // An Allow that is not among the wearer's modes has been taken back.
    const earlier = Object.entries(this.earlier.approvals ?? {}).filter(
      ([, mode]) => !modes || mode !== "allow",
    );
    return new Map([...earlier, ...Object.entries(modes ?? {})]);
  }

  /** A word on all web requests takes back each host's Allow. */
  setMode(scope: string, mode: Mode) {
    const stays = ([other, was]: [string, Mode]) =>
      scope !== "http_get" || was !== "allow" || this.sheet.capabilities.some((name) => name === other);
    amend(this.sheet, { modes: Object.fromEntries([...[...this.modes].filter(stays), [scope, mode]]) });
  }

  get budget(): Budget {
    return { ...this.sheet.budget.defaults, ...this.earlier.budget, ...recordOf(this.sheet).budget };
  }

  setBudget(change: Partial<Budget>) {
    amend(this.sheet, { budget: { ...recordOf(this.sheet).budget, ...change } });
  }

  /** For each file, the guesses that the wearer has overruled. */
  get reading(): FileReading[] {
    const { readings } = recordOf(this.sheet);
    const before = ({ name }: File) => this.earlier.datasets?.find((file) => file.name === name)?.reading;
    return this.data.files.map((file) => readings?.[keyOf(file)] ?? before(file) ?? {});
  }

  setReading(file: File, reading: FileReading) {
    amend(this.sheet, { readings: { ...recordOf(this.sheet).readings, [keyOf(file)]: reading } });
  }

  get pay(): Pay {
    return { ...this.earlier.pay, ...this.tab.pay };
  }

  /** Whether a run would read anything that the hermit's publisher, or an embedding page, could not. */
  get usesReadersOwn() {
    const isPublic = (host: string) => this.sheet.hosts.some((each) => each.host === host && each.suggested);
    return !this.data.areAllSamples || this.typedSecrets.length > 0 || !this.hosts.every(isPublic);
  }

  /** For `wear` and `termsOf` alike. */
  get options() {
    const { budget, hosts, modes, reading } = this;
    const scopes = [...this.sheet.capabilities, ...hosts];
    return {
      budget,
      approvals: Object.fromEntries([...modes].filter(([scope]) => scopes.includes(scope))),
      grants: { http_get: hosts, query: this.data.files },
      reading,
      secrets: this.typedSecrets,
      pay: limitOf(this.pay),
    };
  }

  private get typedSecrets() {
    return this.tab.secrets
      .filter(({ value }) => value.trim())
      .map(({ host, place, field, prefix, value }): Secret => {
        const whole = value.startsWith(prefix) ? value : prefix + value;
        return { host, [place || "header"]: place === "basic" || field, value: whole };
      });
  }
}
