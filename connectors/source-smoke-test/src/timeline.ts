import { DateTime, Duration } from "luxon";

export const PARTITIONS = ["day", "week", "month"] as const;
export type Partition = (typeof PARTITIONS)[number];

export interface Instant {
  epochMs: number;
  /** The digits of the fraction after its third, which a `Date` would drop. */
  finerDigits: string;
}

/** Whether `text` is a calendar date, with or without a time. */
export function isInstant(text: string): boolean {
  // luxon would also take a bare time, and put it on today's date.
  return /^\d{4}-\d\d-\d\d/.test(text) && !Number.isNaN(toInstant(text).epochMs);
}

/** The time is in UTC unless it has an offset. */
export function toInstant(text: string): Instant {
  return {
    epochMs: DateTime.fromISO(text.replace(" ", "T"), { zone: "utc" }).toMillis(),
    finerDigits: /[.,]\d{3}(\d*[1-9])/.exec(text)?.[1] ?? "",
  };
}

export function formatInstant({ epochMs, finerDigits }: Instant): string {
  const text = new Date(epochMs).toISOString();
  return finerDigits ? text.replace("Z", `${finerDigits}Z`) : text.replace(".000Z", "Z");
}

/** Seconds or an ISO 8601 duration in whole milliseconds, or NaN. A month is 30 days. */
export function toStepMs(step: string | number): number {
  // luxon would drop the digits beyond a millisecond.
  if (/[.,]\d{3}\d*[1-9]\d*S?$/.test(String(step))) return Number.NaN;
  const isSeconds = typeof step === "number" || /^[\d.]+$/.test(step);
  return Math.round(isSeconds ? Number(step) * 1000 : Duration.fromISO(step).toMillis());
}

/** When the UTC day, ISO week or month that holds `epochMs` gives way to the next. */
export function partitionEnd(epochMs: number, partition: Partition): number {
  return DateTime.fromMillis(epochMs, { zone: "utc" }).endOf(partition).toMillis() + 1;
}
