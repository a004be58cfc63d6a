import { DateTime, FixedOffsetZone, IANAZone, type Zone } from "luxon";

const OFFSET = /^(?:UTC|GMT)?\s*([+-]?)(\d{1,2})(?::?([0-5]\d))?$/;

/** No place on Earth has a clock further behind UTC. A filter that assumes it can re-read, but never skip. */
export const WESTMOST_OFFSET_MS = -12 * 3_600_000;
export const EASTMOST_OFFSET_MS = 14 * 3_600_000;

/** The zone for "UTC", an IANA name, or an offset such as "+09:30". */
export function zoneNamed(name: string): Zone | undefined {
  const [, sign, hours, minutes = "0"] = OFFSET.exec(/^(UTC|GMT|Z)$/.test(name) ? "0" : name) ?? [];
  if (hours === undefined) return IANAZone.isValidZone(name) ? IANAZone.create(name) : undefined;
  const offset = Number(hours) * 60 + Number(minutes);
  return offset * 60_000 > EASTMOST_OFFSET_MS
    ? undefined
    : FixedOffsetZone.instance(sign === "-" ? -offset : offset);
}

export function isZoneName(name: string): boolean {
  return zoneNamed(name) !== undefined;
}

/** The RFC 3339 offset that goes with a wall-clock time, such as "2027-01-04T09:30:00", in this zone. */
export function offsetAt(zone: Zone, wallClock: string): string {
  const time = DateTime.fromISO(wallClock, { zone, locale: "en-US" });
  return time.offset === 0 ? "Z" : zone.formatOffset(time.toMillis(), "short");
}
