// The first use of Intl holds the page up for some 50 ms, so what every run shows does without it.
export const count = (n: number, noun: string) =>
  `${n < 1000 ? n : n.toLocaleString("en")} ${noun}${n === 1 ? "" : "s"}`;

export function bytes(size: number): string {
  if (size < 1024) return count(size, "byte");
  return size < 1 << 20 ? `${Math.round(size / 1024)} KB` : `${(size / (1 << 20)).toFixed(1)} MB`;
}

/** A token is some four bytes of text, which makes it a fair guess in other scripts too. */
export function lengthOf(text: string) {
  const characters = text.length - (text.match(/[\u{10000}-\u{10ffff}]/gu)?.length ?? 0);
  const tokens = Number(Math.ceil(new TextEncoder().encode(text).length / 4).toPrecision(2));
  return `${count(characters, "character")}, roughly ${count(tokens, "token")}`;
}

export function duration(ms: number): string {
  if (ms < 1000) return `${Math.round(ms)} ms`;
  const seconds = Math.round(ms / 1000);
  return seconds < 60 ? `${(ms / 1000).toFixed(1)} s` : `${Math.floor(seconds / 60)} min ${seconds % 60} s`;
}

export const clockTime = (ms: number) => new Date(ms).toTimeString().slice(0, 8);

export const clipped = (text: string, limit: number) =>
  text.length > limit ? `${text.slice(0, limit)}…` : text;

/** Spells out characters that a model would read and a person would not see. */
export const visible = (text: string) =>
  text.replace(
    /(?![\n\t\r\u200d])[\p{Cc}\p{Cf}]/gu,
    (c) => `‹U+${c.codePointAt(0)?.toString(16).toUpperCase()}›`,
  );

let dates: Intl.DateTimeFormat | undefined;

export function when(ms: number) {
  dates ??= new Intl.DateTimeFormat([], { dateStyle: "medium", timeStyle: "short" });
  return dates.format(ms);
}
