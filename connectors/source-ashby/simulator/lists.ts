import { type Account, byAddedAt, type Entry, firstWhere, type Place } from "./account.ts";
import { type Body, ENDPOINTS, type Endpoint, type TableName } from "./endpoints.ts";
import { Failure, invalidInput, notFound } from "./failures.ts";
import { uuid } from "./rows.ts";

const DAY_MS = 86_400_000;
const LIFETIME_MS = 14 * DAY_MS;

interface Issued {
  table: TableName;
  at: number;
}

interface Token extends Issued {
  version: number;
  /** The parameters of the request that it answered. */
  params: Body;
}

interface Cursor extends Issued {
  startVersion: number;
  syncToken: unknown;
  pages: number;
  offset: number;
  after: Place;
}

export interface ListLimits {
  /** The default and largest `limit`. */
  pageSize: number;
  deltaPages: number;
}

/** Answers list requests, and keeps the tokens and cursors that it has given out. */
export class Lists {
  readonly tokens = new Map<unknown, Token>();
  readonly cursors = new Map<unknown, Cursor>();
  #issued = 0;

  constructor(
    private readonly account: Account,
    private readonly limits: ListLimits,
  ) {}

  issueToken(table: TableName, params: Body = {}, version = this.account.version): string {
    return this.#issue(this.tokens, { table, at: this.account.now(), version, params });
  }

  /** Ages every token, or every cursor, past its lifetime. */
  expire(what: "tokens" | "cursors"): void {
    for (const issued of this[what].values()) issued.at = Number.NEGATIVE_INFINITY;
  }

  answer(table: TableName, body: Body): object {
    const { switches } = this.account;
    const endpoint: Endpoint = ENDPOINTS[table];
    const { cursor: _, syncToken: __, ...params } = body;
    const cursor = this.#cursorOf(table, body);
    const syncToken = endpoint.kind === "token" ? this.#tokenInUse(body, cursor) : undefined;
    const token = syncToken === undefined ? undefined : this.#check(table, syncToken, params);
    const filter = token && switches.tokenTie === "silent" ? { ...params, ...token.params } : params;
    const limit = endpoint.kind === "whole" ? Number.POSITIVE_INFINITY : this.#limitOf(body);

    const { entries, low, high, order } = this.#select(table, filter, token);
    const pages = (cursor?.pages ?? 0) + 1;
    const expected = switches.deltaRefusedAt === "first-page" ? (high - low) / limit : pages;
    if (token && expected > this.limits.deltaPages)
      throw new Failure("incremental_sync_too_large", "Too much has changed. Start a full sync.");
    const start =
      !cursor || switches.cursors === "offset"
        ? low + (cursor?.offset ?? 0)
        : Math.max(
            low,
            firstWhere(entries, (entry) => order(entry, cursor.after) > 0),
          );
    const page = entries.slice(start, Math.min(start + limit, high));
    const results = page.filter(({ hidden }) => !hidden).map((entry) => this.#show(entry, filter));
    if (endpoint.kind === "whole")
      return table === "job_postings" ? { results } : { results, moreDataAvailable: false };

    const startVersion = cursor?.startVersion ?? this.account.version;
    const last = page.at(-1);
    if (last && start + limit < high) {
      const place = { offset: start + limit - low, after: { ...last } };
      const next = { table, at: this.account.now(), startVersion, syncToken, pages, ...place };
      const echo = switches.echoesToken ? syncToken : undefined;
      return {
        results,
        moreDataAvailable: true,
        nextCursor: this.#issue(this.cursors, next),
        syncToken: echo,
      };
    }
    const earnsToken =
      endpoint.kind === "token" && (switches.emptyAnswerToken || cursor || results.length > 0);
    const version = switches.tokenMarks === "start" ? startVersion : this.account.version;
    return {
      results,
      moreDataAvailable: false,
      syncToken: earnsToken ? this.issueToken(table, filter, version) : undefined,
    };
  }

  /** The rows that match, as the part of a sorted array from `low` up to `high`. */
  #select(table: TableName, filter: Body, token: Token | undefined) {
    const { account } = this;
    const { flags = {}, shows }: Endpoint = ENDPOINTS[table];
    const all = account.entries(table, this.#parentOf(table, filter));
    const [from, to] = table === "audit_logs" ? this.#auditSpan(filter) : this.#createdSpan(filter);
    const low = firstWhere(all, ({ addedAt }) => addedAt >= from);
    const high = firstWhere(all, ({ addedAt }) => addedAt > to);
    const order = this.#orderOf(table, token);

    const tests = Object.entries(flags).flatMap(([flag, hides]) =>
      filter[flag] === true ? [] : [(entry: Entry) => !hides(account.rowOf(entry))],
    );
    if (token) tests.unshift(({ changed }) => changed > token.version);
    if (shows) tests.push((entry) => shows(account.rowOf(entry), filter));
    if (account.hiding.has(table) && !account.switches.shortPages) tests.push(({ hidden }) => !hidden);
    if (tests.length === 0 && order === byAddedAt) return { entries: all, low, high, order };
    const entries = all.slice(low, high).filter((entry) => tests.every((passes) => passes(entry)));
    return { entries: entries.sort(order), low: 0, high: entries.length, order };
  }

  #orderOf(table: TableName, token: Token | undefined): (a: Place, b: Place) => number {
    const newestFirst = table === "audit_logs" || table === "candidate_notes";
    const order = token ? this.account.switches.deltaOrder : newestFirst ? "newest" : "created";
    if (order === "changed") return (a, b) => a.changed - b.changed;
    return order === "newest" ? (a, b) => byAddedAt(b, a) : byAddedAt;
  }

  #show(entry: Entry, { expand, namesOnly }: Body): unknown {
    const { expands = [] }: Endpoint = ENDPOINTS[entry.table];
    const row = this.account.rowOf(entry);
    if (entry.table === "hiring_team_roles" && namesOnly !== false) return row.title;
    const unasked = expands.filter((field) => !(Array.isArray(expand) && expand.includes(field)));
    return unasked.length === 0
      ? row
      : Object.fromEntries(Object.entries(row).filter(([name]) => !unasked.includes(name)));
  }

  #parentOf(table: TableName, body: Body): string {
    const { parent }: Endpoint = ENDPOINTS[table];
    if (!parent) return "";
    const id = body[parent.param];
    // With no board named, it is the main one.
    if (id === undefined && table === "job_postings")
      return uuid(this.account.entries("job_boards")[0]?.serial ?? 0);
    if (typeof id !== "string") throw invalidInput(`${parent.param} is required.`);
    if (this.account.find(parent.table, id)?.hidden === false) return id;
    throw notFound(ENDPOINTS[parent.table].path, this.account.switches);
  }

  #createdSpan({ createdAfter, createdBefore }: Body): [number, number] {
    const isPast = (bound: unknown) => Number.isInteger(bound) && Number(bound) <= this.account.now();
    const span: [number, number] = [Number(createdAfter ?? -Infinity), Number(createdBefore ?? Infinity)];
    if (span[0] <= span[1] && [createdAfter ?? 0, createdBefore ?? 0].every(isPast)) return span;
    throw invalidInput("createdAfter and createdBefore must be past times, in that order.");
  }

  #auditSpan({ startDate, endDate }: Body): [number, number] {
    const to = endDate === undefined ? this.account.now() : Date.parse(String(endDate));
    const from = startDate === undefined ? to - DAY_MS : Date.parse(String(startDate));
    if (!(from <= to)) throw invalidInput("startDate and endDate must be ISO times, in that order.");
    return this.account.switches.auditBounds === "inclusive" ? [from, to] : [from + 1, to - 1];
  }

  #limitOf({ limit }: Body): number {
    const refused = Number(limit) > 100 && this.account.switches.limitOverMaximum === "refused";
    if (refused || Number(limit) < 1) throw invalidInput("limit must be from 1 to 100.");
    return Math.min(Number(limit ?? 100), this.limits.pageSize);
  }

  #cursorOf(table: TableName, body: Body): Cursor | undefined {
    if (body.cursor === undefined || body.cursor === "start") return undefined;
    const cursor = this.cursors.get(body.cursor);
    if (cursor?.table !== table)
      throw new Failure(this.account.switches.badCursorCode, "That position is unreadable.");
    if (this.#isStale(cursor)) throw new Failure("next_cursor_expired", "That position is too old.");
    return cursor;
  }

  #tokenInUse({ syncToken }: Body, cursor: Cursor | undefined): unknown {
    if (syncToken !== undefined || cursor?.syncToken === undefined) return syncToken;
    const { droppedToken } = this.account.switches;
    if (droppedToken === "refused") throw invalidInput("Send the same syncToken with every page.");
    return droppedToken === "harmless" ? cursor.syncToken : undefined;
  }

  #check(table: TableName, syncToken: unknown, params: Body): Token {
    const token = this.tokens.get(syncToken);
    const written = (some: Body) => JSON.stringify(Object.entries(some).sort());
    const mismatch =
      this.account.switches.tokenTie === "refused" && written(params) !== written(token?.params ?? {});
    if (token?.table !== table || mismatch) throw new Failure("sync_token_invalid", "Start a full sync.");
    if (this.#isStale(token))
      throw new Failure("sync_token_expired", "It has been too long. Start a full sync.");
    return token;
  }

  #isStale({ at }: Issued): boolean {
    return this.account.now() - at > LIFETIME_MS;
  }

  #issue<Value>(all: Map<unknown, Value>, value: Value): string {
    const text = (36 ** 8 + ++this.#issued * 7_919).toString(36);
    all.set(text, value);
    return text;
  }
}
