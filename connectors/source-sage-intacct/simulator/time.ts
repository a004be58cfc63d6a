import { IANAZone } from "luxon";
import type { Quirks, Zone } from "./quirks.ts";

// Instants and wall-clock times are both in whole seconds since 1970, which is all the precision Sage has.
export const DAY_SECONDS = 86_400;

const offsetsByZoneAndHour = new Map<string, number>();
const datesByDay = new Map<number, string>();

const pad = (value: number) => (value < 10 ? `0${value}` : `${value}`);

/** Seconds to add to an instant to get the zone's wall-clock time. */
export function offsetAt(instant: number, zone: Zone, { gmtoffset }: Quirks): number {
  if (zone === "utc") return 0;
  if (zone === "user") return -Date.parse(`1970-01-01T00:00:00${gmtoffset}`) / 1000;
  const key = `${zone} ${Math.floor(instant / 3600)}`;
  const offset = offsetsByZoneAndHour.get(key) ?? IANAZone.create(zone).offset(instant * 1000) * 60;
  offsetsByZoneAndHour.set(key, offset);
  return offset;
}

/** Of the two instants in an hour that a zone repeats, this gives the earlier. */
export function toInstant(wall: number, zone: Zone, quirks: Quirks): number {
  const before = offsetAt(wall - DAY_SECONDS, zone, quirks);
  return wall - offsetAt(wall - before, zone, quirks);
}

export function formatDate(wall: number): string {
  const day = Math.floor(wall / DAY_SECONDS);
  let text = datesByDay.get(day);
  if (text === undefined) {
    const date = new Date(wall * 1000);
    text = `${pad(date.getUTCMonth() + 1)}/${pad(date.getUTCDate())}/${date.getUTCFullYear()}`;
    datesByDay.set(day, text);
  }
  return text;
}

export function formatTimestamp(wall: number): string {
  const time = wall - Math.floor(wall / DAY_SECONDS) * DAY_SECONDS;
  return `${formatDate(wall)} ${pad(Math.floor(time / 3600))}:${pad(Math.floor(time / 60) % 60)}:${pad(time % 60)}`;
}

export const isoWall = (wall: number) => new Date(wall * 1000).toISOString().slice(0, 19);

export function formatIso(instant: number, zone: Zone, quirks: Quirks): string {
  const offset = offsetAt(instant, zone, quirks);
  return `${isoWall(instant + offset)}${offset < 0 ? "-" : "+"}${isoWall(Math.abs(offset)).slice(11, 16)}`;
}

/** Reads `MM/DD/YYYY`, with or without `HH:MM:SS`. Anything else, 30 February included, is NaN. */
export function parseWall(text: string): number {
  const [, month, day, year, time = "00:00:00"] =
    /^(\d\d)\/(\d\d)\/(\d{4})(?: (\d\d:\d\d:\d\d))?$/.exec(text) ?? [];
  const iso = `${year}-${month}-${day}T${time}`;
  const wall = Date.parse(`${iso}Z`) / 1000;
  return !Number.isNaN(wall) && isoWall(wall) === iso ? wall : Number.NaN;
}
