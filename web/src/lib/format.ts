const whole = new Intl.NumberFormat("en-US");
const short = new Intl.NumberFormat("en-US", { notation: "compact", maximumSignificantDigits: 3 });

export const count = (value: number): string => whole.format(value);

export const compact = (value: number): string => short.format(value);

export function plural(value: number, noun: string, nouns = `${noun}s`): string {
  return `${count(value)} ${value === 1 ? noun : nouns}`;
}

export function rate(perSecond: number): string {
  if (perSecond === 0 || perSecond >= 100) return count(Math.round(perSecond));
  return perSecond < 0.01 ? "<0.01" : perSecond.toFixed(perSecond < 1 ? 2 : 1);
}

export function bytes(size: number): string {
  const units = ["B", "KiB", "MiB", "GiB", "TiB", "PiB"];
  const power = Math.min(units.length - 1, Math.floor(Math.log2(Math.max(size, 1)) / 10));
  const scaled = size / 1024 ** power;
  return `${scaled.toFixed(power > 0 && scaled < 100 ? 1 : 0)} ${units[power]}`;
}

const units = { d: 86_400_000, h: 3_600_000, m: 60_000, s: 1000, ms: 1 };

/** The two largest units, as in "3h 20m". */
export function duration(ms: number): string {
  if (ms < 1000) return `${Math.round(ms)}ms`;
  const parts = split(ms - (ms % 1000));
  return parts.slice(0, 2).filter(Boolean).join(" ");
}

/** Every unit, so that parseDuration gives the same number back. */
export function exactDuration(ms: number): string {
  return split(ms).join("") || "0s";
}

function split(ms: number): string[] {
  const parts: string[] = [];
  for (const [unit, size] of Object.entries(units)) {
    const amount = Math.floor(ms / size);
    ms -= amount * size;
    if (amount > 0 || parts.length > 0) parts.push(amount > 0 ? `${amount}${unit}` : "");
  }
  return parts;
}

export function parseDuration(text: string): number {
  const part = /(\d+(?:\.\d+)?)\s*(ms|[smhd])\s*/g;
  if (!text.trim() || text.trim().replace(part, "")) throw new Error(`"${text}" is not a duration; write 30s, 5m, 2h or 1d`);
  let ms = 0;
  for (const [, amount, unit] of text.matchAll(part)) ms += Number(amount) * units[unit as keyof typeof units];
  return Math.round(ms);
}

export function relative(time: string): string {
  const ms = Date.now() - Date.parse(time);
  if (Math.abs(ms) < 1000) return "now";
  return ms > 0 ? `${duration(ms)} ago` : `in ${duration(-ms)}`;
}

/** The browser's local time, as 2026-01-31T09:00:00.000. */
export function localTime(time: string | number): string {
  const date = new Date(time);
  if (Number.isNaN(date.getTime())) return "";
  return new Date(date.getTime() - date.getTimezoneOffset() * 60_000).toISOString().slice(0, -1);
}

/** Ids are opaque, so only the server can tell for sure. */
export const mayBeMessageId = (text: string): boolean => /^[\w-]{12,}$/.test(text);

/** An error as a sentence. A field's or a setting's name at its start keeps its case. */
export function describeError(error: unknown): string {
  const text = error instanceof Error ? error.message : String(error);
  return text.replace(/^[a-z](?=[a-z]* )/, (letter) => letter.toUpperCase());
}
