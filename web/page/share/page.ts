/** A result as one HTML file. It runs and requests nothing, and holds its proof as data. */

import { html, render } from "lit";
import { type HandedBack, type Parts, PROOF_ELEMENT, type Proof, SITE, type Step } from "../../wearer";
import { WARNINGS_TITLE } from "../run/answer-warnings";
import { dataView } from "../run/data-view";
import { fileList } from "../run/file-list";
import { inputsView } from "../run/inputs-view";
import { answerBubble, hermitsWords, questionBubble } from "../run/speech";
import { askedIn, turnsOf } from "../run/turns";
import { clipped, count, visible } from "../ui/format";
import { renderMarkdown } from "../ui/markdown";
import type { Download } from "../ui/saved-files";

interface Shared {
  proof: Proof;
  parts: Parts | null;
  handed: HandedBack;
  caveat: string;
  warnings: string[];
}

const MOST_MARKDOWN = 200_000;
const LONGEST_PART = 20_000; // of a request or a reply, as the proof below has the whole
const DID: Record<Step["import"], string> = {
  ask: "Asked its wearer",
  infer: "Asked the model",
  http_get: "Fetched a page",
  query: "Queried the data",
};
const STYLE = `
:root { color-scheme: light dark; --well: #f3ecdf; --line: #e0d4be; --amber: #7d5200; background: #fffcf6; color: #1f2a2c }
@media (prefers-color-scheme: dark) {
  :root { --well: #0d1c21; --line: #27414a; --amber: #f0c36b; background: #13252b; color: #e9efe9 }
}
body { max-width: 44rem; margin: 1.5rem auto; padding: 0 1rem; font: 1rem/1.5 system-ui, sans-serif; overflow-wrap: anywhere }
h1, h2 { margin: 1.5rem 0 0.5rem; font: 600 1.2rem Palatino, Charter, Georgia, serif }
h1 { font-size: 1.6rem }
h3 { margin: 0.75rem 0 0.25rem; font-size: 1rem }
pre, .asked, .claim { margin: 0.5rem 0; padding: 0.75rem; border-radius: 0.6rem; background: var(--well) }
pre, .asked { white-space: pre-wrap }
.claim { border-left: 3px solid var(--amber); font-size: 0.925rem }
.warnings ul { margin: 0.5rem 0 0; padding-left: 1.25rem }
table { display: block; overflow: auto; border-collapse: collapse; overflow-wrap: normal }
th, td { padding: 0.3rem 0.6rem; border-bottom: 1px solid var(--line); text-align: left }
.asked { max-height: 16rem; overflow: auto }
details, footer { padding: 0.5rem 0; border-top: 1px solid var(--line); font-size: 0.9rem }
summary { cursor: pointer }
.values { display: grid; grid-template-columns: fit-content(45%) minmax(0, 1fr); gap: 0.2rem 0.75rem; align-items: baseline }
.values dd { margin: 0; white-space: pre-wrap }
.values details, .saved details { padding: 0; border: 0; white-space: normal }
.values dt, .speaker, .quiet { font-size: 0.875rem; opacity: 0.8 }
.raw { max-height: 24rem; overflow: auto }
.speaker { margin-bottom: 0.15rem }
.speech { width: fit-content; max-width: 90%; padding: 0 0.9rem; border: 1px solid; border-radius: 0.25rem 1rem 1rem }
.speech p, .answer p { margin: 0.5rem 0 }
.answer { width: fit-content; margin-left: auto; padding-block: 0 }
.picture { display: block; max-width: 100%; max-height: 40rem; margin: 0.5rem 0; background: white; object-fit: contain }
.saved { padding: 0; list-style: none }
.saved > li { padding: 0.4rem 0; border-top: 1px solid var(--line) }
`;

const text = (plain: string) => visible(plain).replace(/[&<>"']/g, (mark) => `&#${mark.charCodeAt(0)};`);

/** One of the page's own templates as markup, less the comments that Lit leaves. */
function markup(template: unknown) {
  const holder = document.createElement("div");
  render(template, holder);
  const comments = document.createNodeIterator(holder, NodeFilter.SHOW_COMMENT);
  for (let each = comments.nextNode(); each; each = comments.nextNode()) (each as Comment).remove();
  return holder.innerHTML;
}

/** Its bytes have no type, so a browser only saves them. */
const saveLink: Download = ({ name, base64 }, textContent) =>
  Object.assign(document.createElement("a"), {
    href: `data:application/octet-stream;base64,${base64}`,
    download: name,
    textContent,
  });

/** Each such link is a copy of its file, so only the first mention is one. */
function firstMentions(): Download {
  const linked = new Set<string>();
  return (file, textContent) => {
    if (linked.has(file.name)) return Object.assign(document.createElement("span"), { textContent });
    linked.add(file.name);
    return saveLink(file, textContent);
  };
}

function answer({ proof: { end, steps }, handed: { stderr, files, data } }: Shared) {
  if (!end) return "<p>The run did not finish, so it claims no answer.</p>";
  const [{ turns, rest }, download] = [turnsOf(steps, end.stdout), firstMentions()];
  const isProse = rest.length <= MOST_MARKDOWN && !/^\s*[{[]/.test(rest);
  // Only the end is given the files, or each turn could hold a copy of every picture.
  const conversation = turns.map(
    ({ step, printed, question }) =>
      html`${hermitsWords(printed, [])}${questionBubble(question, [])}${answerBubble(step.reply)}`,
  );
  return `${end.exit_code === 0 ? "" : "<p><strong>The hermit ended with an error.</strong></p>"}
${markup(conversation)}
${isProse ? renderMarkdown(rest, files, download).outerHTML : `<pre>${text(rest)}</pre>`}
${data === null || end.stdout.trim() ? "" : markup(dataView(data))}
${files.length ? markup(fileList(files, isProse ? rest : "", saveLink)) : ""}
${stderr && `<details><summary>Its notes and errors</summary><pre>${text(stderr)}</pre></details>`}`;
}

const warningsBox = (warnings: string[]) =>
  warnings.length
    ? `<div class="claim warnings"><strong>${WARNINGS_TITLE}</strong><ul>${warnings.map((each) => `<li>${text(each)}</li>`).join("")}</ul></div>`
    : "";

const stepRow = (step: Step) => `<details>
<summary>${step.n}. ${DID[step.import]}. Answered by ${text(clipped(step.by, 120))}</summary>
<h3>Request</h3><pre>${text(clipped(step.import === "ask" ? askedIn(step).text : step.request, LONGEST_PART))}</pre>
<h3>Reply</h3><pre>${text(clipped(step.reply, LONGEST_PART))}</pre>
</details>`;

export function pageOf(shared: Shared) {
  const { proof, parts, caveat, warnings } = shared;
  const { card, args, datasets } = proof.start;
  const title = `A result from ${text(clipped(card.id, 60))}`;
  const nonce = crypto.getRandomValues(new Uint32Array(4)).join("");
  return `<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; img-src data:; style-src 'nonce-${nonce}'; base-uri 'none'; form-action 'none'">
<meta http-equiv="x-dns-prefetch-control" content="off">
<meta name="referrer" content="no-referrer">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>${title}</title>
<style nonce="${nonce}">${STYLE}</style>
</head>
<body>
<main>
<h1>${title}</h1>
<p class="claim"><strong>This is its sender's claim, and has not been verified.</strong> ${text(caveat)}
It records a run of a hermit, a sealed AI agent. To check it, drop this file on any Hermit Wearer page, such as
<code>${text(SITE)}</code>, or give it to <code>wearer verify</code>. Trust what you see there, as the text here is easy to change.</p>
<h2>The question</h2>
${parts?.inputs ? markup(inputsView(parts)) : `<p class="asked" tabindex="0">${text(args.join("\n")) || "None was given."}</p>`}
${datasets.length ? `<p>With ${text(datasets.map(({ name }) => name).join(", "))}</p>` : ""}
<h2>The answer</h2>
${warningsBox(warnings)}
${answer(shared)}
<h2>${count(proof.steps.length, "step")}</h2>
${proof.steps.map(stepRow).join("\n")}
</main>
<footer>Fingerprint, a checksum of this whole run: <code>${proof.fingerprint}</code></footer>
${PROOF_ELEMENT}${JSON.stringify(proof).replaceAll("<", "\\u003c")}</script>
</body>
</html>
`;
}
