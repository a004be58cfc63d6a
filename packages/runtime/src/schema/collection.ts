import { createHash } from "node:crypto";
import { isJsonObject, type Json, type JsonObject, stringifyJson } from "@weir/protocol";
import { ConnectorError, messageOf, SetupError } from "../errors.ts";
import type { Collection } from "../model.ts";
import { collectionProblems } from "./problems.ts";
import { Reducer } from "./reducer.ts";
import { Validator } from "./validator.ts";
import { tokensOf, valueAt } from "./walk.ts";

const UUID_PLACEHOLDER = "DocUUIDPlaceholder-329Bb50aa48EAa9ef";
/** PostgreSQL cannot index much more than four times this many bytes. */
const MAX_KEY_LENGTH = 600;
const MAX_CACHED = 500;

const cache = new Map<string, CompiledCollection>();

/** A collection's rules for its documents: their schema, their key and how versions of one combine. */
export class CompiledCollection {
  readonly name: string;
  readonly reducer: Reducer;
  readonly #validator: Validator;
  readonly #key: string[][];

  constructor(private readonly collection: Collection) {
    this.name = collection.name;
    this.#key = collection.key.map(tokensOf);
    try {
      const problems = collectionProblems(collection);
      if (problems.length > 0) throw new Error(problems.join("; "));
      this.#validator = new Validator(collection.writeSchema);
    } catch (error) {
      throw new SetupError(
        `Collection ${this.name} cannot be used: ${messageOf(error)}. Edit its definition.`,
      );
    }
    this.reducer = new Reducer(collection.writeSchema, this.#validator);
  }

  keyOf(doc: Json): Json[] {
    return this.#key.map((tokens) => valueAt(doc, tokens) ?? null);
  }

  /** Throws unless `doc` belongs in the collection. Returns its key as a JSON array, or a digest if that is long. */
  admit(doc: JsonObject): string {
    const key = stringifyJson(this.keyOf(doc));
    const problem = this.#schemaProblem(doc) ?? this.#keyProblem(doc);
    if (problem) {
      throw new ConnectorError(
        `The connector sent an invalid document for ${this.name}, with key ${key.slice(0, 200)}: ${problem}. ` +
          "Run `weir discover` to refresh the collection's schema, or edit it.",
      );
    }
    return key.length <= MAX_KEY_LENGTH ? key : `sha256:${createHash("sha256").update(key).digest("hex")}`;
  }

  /** Flow validates a document with its UUID in place. Ours have none, so it is taken out again. */
  #schemaProblem(doc: JsonObject): string | undefined {
    const meta = doc._meta;
    if (meta !== undefined && !isJsonObject(meta)) return "/_meta must be an object";
    doc._meta = { ...meta, uuid: UUID_PLACEHOLDER };
    const problem = this.#validator.problem(doc);
    doc._meta = meta;
    return problem;
  }

  #keyProblem(doc: JsonObject): string | undefined {
    const missing = this.#key.findIndex((tokens) => valueAt(doc, tokens) === undefined);
    return missing < 0 ? undefined : `${this.collection.key[missing]} is missing`;
  }
}

/** Compiles a collection, or recalls it. Throws {@link SetupError} if Flow or this runtime would refuse it. */
export function compileCollection(collection: Collection): CompiledCollection {
  const identity = stringifyJson([collection.name, collection.key, collection.writeSchema]);
  const compiled = cache.get(identity) ?? new CompiledCollection(collection);
  if (cache.size >= MAX_CACHED) cache.clear();
  cache.set(identity, compiled);
  return compiled;
}
