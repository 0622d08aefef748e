import { html, nothing } from "lit";
import { type Bundle, exportable, problemOf, proofFile, readProof, withEvidence } from "../../wearer";
import { fileStem } from "../run/actions";
import { clipped, visible } from "../ui/format";
import { edit, failure, Part } from "../ui/part";
import { saveAs } from "../ui/save";
import { showDialog } from "../ui/sight";
import { disclosure } from "./disclosure";

function bundledRuns({ evidence }: Bundle) {
  if (!evidence)
    return html`<p class="quiet">None of them is in this browser, or can go without a model's hidden reasoning.</p>`;
  return html`<ul class="quiet">${evidence.map(
    ({ start }) => html`<li>${visible(clipped(`${start.card.id}: ${start.args.join(" ")}`, 100))}</li>`,
  )}</ul>`;
}

class ExportButton extends Part {
  declare proof: () => Promise<Bundle | null | undefined>;
  /** The file that the run was opened from, whose evidence this browser may hold nowhere else. */
  sent?: Blob;
  private hasEvidence = false;
  private gathering?: Promise<Bundle | undefined>;
  /** What the dialog describes. */
  private gathered?: Bundle;
  private disclosure: unknown = nothing;
  private problem = "";

  /** Until the wearer says otherwise, evidence goes only if it came with the file. */
  private async read(wantsEvidence?: boolean) {
    const proof = await this.proof();
    if (!proof) throw new Error("That run has been deleted.");
    const { evidence: _, ...alone } = proof;
    if (wantsEvidence === false || !proof.start.given) return exportable(alone);
    const evidence = this.sent && (await readProof(this.sent)).proof?.evidence;
    if (evidence) return exportable({ ...alone, evidence });
    return exportable(wantsEvidence ? await withEvidence(alone) : alone);
  }

  /** Only the newest call counts, as an older one can finish later. */
  private async gather(wantsEvidence?: boolean) {
    this.problem = "";
    const mine = this.read(wantsEvidence).catch((error) => {
      this.problem = problemOf(error).message;
      return undefined;
    });
    this.gathering = mine;
    const gathered = await mine;
    const listed = gathered && (await disclosure(gathered));
    if (this.gathering !== mine) return;
    const hasEvidence = wantsEvidence ?? Boolean(gathered?.evidence);
    if (gathered) Object.assign(this, { gathered, hasEvidence, disclosure: listed });
    this.requestUpdate();
  }

  private async open() {
    await this.gather(this.querySelector("input")?.checked);
    await this.updateComplete;
    showDialog(this.querySelector("dialog"));
  }

  private async save() {
    const proof = await this.gathering;
    if (!proof) return;
    this.close();
    saveAs(`${fileStem(proof)}.run.json`, proofFile(proof));
  }

  private close() {
    this.querySelector("dialog")?.close();
  }

  override render() {
    const { gathered, problem } = this;
    return html`<button @click=${this.open}>Export proof</button>
      <dialog aria-label="Export this run">
        <h3>Export this run?</h3>
        ${this.disclosure}
        ${gathered?.start.given ? this.evidence(gathered) : nothing}
        ${problem ? failure(problem) : nothing}
        <div class="row">
          <button class="primary" @click=${this.save}>Save the file</button>
          <button @click=${this.close}>Cancel</button>
        </div>
      </dialog>`;
  }

  private evidence(gathered: Bundle) {
    return html`<label class="check"><input type="checkbox" .checked=${this.hasEvidence} @change=${edit(({ checked }) => this.gather(checked))}>
        Include the evidence: the earlier runs that it rests on, each in full</label>
      <div aria-live="polite">${this.hasEvidence ? bundledRuns(gathered) : nothing}</div>
      <p class="quiet">A verdict names any earlier run that is left out as not checked.</p>`;
  }
}

customElements.define("export-button", ExportButton);
