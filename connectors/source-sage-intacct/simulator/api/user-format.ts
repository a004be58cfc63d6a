import type { Field } from "../company/schema.ts";
import type { Quirks } from "../quirks.ts";
import type { Column } from "./columns.ts";

const STANDARD_DATE = /^(\d\d)\/(\d\d)\/(\d\d)(\d\d)/;
/** For each `dateformat`: how to rewrite a standard date, and how to rewrite one of its own back. */
const DATE_FORMATS = {
  "/mdY": { write: "$&", own: STANDARD_DATE, read: "$&" },
  "/dmY": { write: "$2/$1/$3$4", own: STANDARD_DATE, read: "$2/$1/$3$4" },
  ".ymd": { write: "$4.$1.$2", own: /^(\d\d)\.(\d\d)\.(\d\d)/, read: "$2/$3/20$1" },
};

const twoDigits = (value: number) => `${value}`.padStart(2, "0");

const to12Hours = (text: string) =>
  text.replace(
    / (\d\d)(:.*)/,
    (_, hour, rest) => ` ${twoDigits(hour % 12 || 12)}${rest} ${hour < 12 ? "AM" : "PM"}`,
  );

const to24Hours = (text: string) =>
  text.replace(
    / (\d\d)(:.*) ([AP])M$/,
    (_, hour, rest, half) => ` ${twoDigits((hour % 12) + (half === "P" ? 12 : 0))}${rest}`,
  );

/** Shows a date or a time in the user's format, and takes filters in it, if Sage is set to do that. */
export function inUserFormat(column: Column, { type }: Field, quirks: Quirks): Column {
  if (!quirks.appliesUserFormat || (type !== "DATE" && type !== "TIMESTAMP")) return column;
  const { write, own, read } = DATE_FORMATS[quirks.dateformat];
  return {
    ...column,
    stored: false,
    show(row) {
      const text = column.show(row)?.replace(STANDARD_DATE, write);
      return text && quirks.clock === 12 ? to12Hours(text) : text;
    },
    literal(text) {
      const standard = to24Hours(text.replace(own, read)).replace(/\/20([7-9]\d)\b/, "/19$1");
      return own.test(text) ? column.literal(standard) : Number.NaN;
    },
  };
}
