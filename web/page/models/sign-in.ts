import { html, nothing } from "lit";
import { originOf } from "../../wearer";
import { shownDraft, shownRun } from "../app/screen";
import { carriesTask, linkToHermit } from "../share/links";
import { changed } from "../ui/changes";
import { failure, Part } from "../ui/part";
import { brain } from "./brain";
import { chooser, openChooser } from "./chooser";
import { keyFor } from "./keys";
import { canSignIn, leaveToSignIn, redeem, signInAddress } from "./openrouter";

const signIn: { problem?: string } = {};

/** Runs one part of signing in, and shows how it went. */
export async function trySignIn(step?: Promise<unknown>) {
  if (step && !chooser.now) openChooser(); // back from OpenRouter, with a model still to name
  signIn.problem = await step?.then(
    () => undefined,
    (error) => error.message,
  );
  changed();
}

class SignIn extends Part {
  private pasting?: { origin: string; verifier: string };

  private async begin(origin: string) {
    const draft = shownDraft();
    const wouldLose = draft && (!carriesTask(draft) || draft.settings?.data.files.length);
    // A frame cannot leave for OpenRouter, a tab without storage would forget why it left, and no address brings a file back.
    const left =
      window === top &&
      !wouldLose &&
      (await leaveToSignIn(origin, shownRun()?.id ? location.href : linkToHermit(draft)).then(
        () => true,
        () => false,
      ));
    if (left) return;
    const { verifier, address } = await signInAddress(origin);
    this.pasting = { origin, verifier };
    open(address, "_blank", "noopener");
  }

  override render() {
    const origin = originOf(brain.url);
    if (!origin || !canSignIn() || keyFor(origin)) return nothing;
    const { pasting } = this;
    const paste = ({ target }: Event) =>
      pasting &&
      trySignIn(redeem(pasting.origin, pasting.verifier, (target as HTMLInputElement).value.trim()));
    return html`<button type="button" @click=${() => trySignIn(this.begin(origin))}>Sign in with OpenRouter</button>
      ${pasting ? html`<label>The code that OpenRouter shows <input type="text" autocomplete="off" @change=${paste}></label>` : nothing}
      ${signIn.problem ? failure(signIn.problem) : nothing}`;
  }
}

customElements.define("sign-in", SignIn);
