import * as z from "zod";

export const generatedFields = { category: z.string(), value: z.number() };

/** The values depend on the id alone, so a row is the same in every run. */
export function generatedValues(id: number) {
  const cycle = Math.abs(id % 10_000);
  return { category: `category_${cycle % 5}`, value: cycle / 4 };
}
