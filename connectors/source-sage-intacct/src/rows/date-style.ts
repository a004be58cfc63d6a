import type { Formatting } from "../api/replies.ts";

/** How dates and times are written, in rows or in filters. */
export type DateStyle = Pick<Formatting, "dateFormat" | "clock">;

/** What Sage documents, whatever the user's preferences. */
export const STANDARD_STYLE: DateStyle = { dateFormat: "/mdY", clock: "24" };

const TWO_DIGIT_PIVOT = 70;
const pad = (value: number, width = 2) => String(value).padStart(width, "0");

/** The style that a user's preferences describe, unless it is the standard one or cannot be read. */
export function unusualStyle({ dateFormat, clock }: Formatting): DateStyle | undefined {
  const usable = /^\W(?=.*m)(?=.*d)(?=.*[yY])[mdyY]{3}$/.test(dateFormat);
  const style = { dateFormat: usable ? dateFormat : STANDARD_STYLE.dateFormat, clock };
  return style.dateFormat === STANDARD_STYLE.dateFormat && clock === "24" ? undefined : style;
}

/** The ISO form of a date written in this style, if it is one. */
export function readDate(text: string, { dateFormat }: DateStyle): string | undefined {
  const parts = text.split(dateFormat.charAt(0));
  if (parts.length !== 3) return undefined;
  const part = (letter: string) => parts[dateFormat.indexOf(letter) - 1] ?? "";
  const short = part("y");
  const year = short ? (Number(short) < TWO_DIGIT_PIVOT ? "20" : "19") + short : part("Y");
  const iso = `${year}-${part("m").padStart(2, "0")}-${part("d").padStart(2, "0")}`;
  const time = /^\d{4}-\d\d-\d\d$/.test(iso) ? Date.parse(iso) : Number.NaN;
  // Date.parse takes the 30th of February for a day in March.
  return !Number.isNaN(time) && new Date(time).toISOString().startsWith(iso) ? iso : undefined;
}

const TIME_24 = /^(?:[01]\d|2[0-3]):[0-5]\d:[0-5]\d$/;
const TIME_12 = /^(0?[1-9]|1[0-2])(:[0-5]\d:[0-5]\d) ?([AP])M$/i;

/** A time of day on either clock, as HH:MM:SS. */
export function readTime(text: string): string | undefined {
  if (TIME_24.test(text)) return text;
  const [, hour, rest, half] = TIME_12.exec(text) ?? [];
  return half && pad((Number(hour) % 12) + (half.toUpperCase() === "P" ? 12 : 0)) + rest;
}

/** Writes a wall-clock time, given as the epoch milliseconds at which UTC shows it. Parts of a second are dropped. */
export function writeTime(
  wallClock: number,
  type: "DATE" | "TIMESTAMP",
  { dateFormat, clock }: DateStyle,
): string {
  const iso = new Date(wallClock).toISOString();
  const parts: Record<string, string> = {
    Y: iso.slice(0, 4),
    y: iso.slice(2, 4),
    m: iso.slice(5, 7),
    d: iso.slice(8, 10),
  };
  const date = [...dateFormat.slice(1)].map((letter) => parts[letter]).join(dateFormat.charAt(0));
  if (type === "DATE") return date;
  const hour = Number(iso.slice(11, 13));
  if (clock === "24") return `${date} ${iso.slice(11, 19)}`;
  return `${date} ${pad(hour % 12 || 12)}${iso.slice(13, 19)} ${hour < 12 ? "AM" : "PM"}`;
}
