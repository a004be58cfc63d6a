import { distance } from "fastest-levenshtein";
import { SetupError } from "../errors.ts";

/** A mistake in a file that a user wrote. The message ends with the remedy, and repeats no config value. */
export interface Problem {
  /** Relative to the working directory. */
  file: string;
  line?: number;
  message: string;
}

const byPosition = (a: Problem, b: Problem) =>
  a.file === b.file ? (a.line ?? 0) - (b.line ?? 0) : a.file < b.file ? -1 : 1;

export function formatProblem({ file, line, message }: Problem): string {
  return `${file}${line === undefined ? "" : `:${line}`}: ${message}`;
}

/** flow.yaml, or a file that it names, has to be corrected. */
export class CatalogError extends SetupError {
  override readonly name = "CatalogError";
  readonly problems: readonly Problem[];

  constructor(problems: readonly Problem[]) {
    const sorted = problems.toSorted(byPosition);
    super(sorted.map(formatProblem).join("\n"));
    this.problems = sorted;
  }
}

export function throwProblems(problems: readonly Problem[]): void {
  if (problems.length > 0) throw new CatalogError(problems);
}

/** The known name that `name` is most likely a misspelling of, if any is close. */
export function nearest(name: string, known: readonly string[]): string | undefined {
  const fold = (text: string) => text.toLowerCase().replace(/[\s_-]/g, "");
  const [best] = known
    .map((candidate) => ({ candidate, edits: distance(fold(name), fold(candidate)) }))
    .sort((a, b) => a.edits - b.edits);
  return best && best.edits <= Math.max(2, name.length / 4) ? best.candidate : undefined;
}

const MAX_LISTED = 12;

/** The remedy for a name that is not among `known`. */
export function suggest(name: string, known: readonly string[]): string {
  const guess = nearest(name, known);
  if (guess !== undefined) return `Did you mean "${guess}"?`;
  const more = known.length > MAX_LISTED ? ` and ${known.length - MAX_LISTED} more` : "";
  return known.length > 0
    ? `Choose from ${known.slice(0, MAX_LISTED).join(", ")}${more}.`
    : "There are none.";
}
