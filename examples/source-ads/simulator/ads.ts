import type { Random } from "@weir/testkit/server";
import { HttpResponse, http } from "msw";

const DAY_MS = 86_400_000;

export type Stat = { id: string; account_id: string; at: string; clicks: number };
export type Post = { id: string; at: string };
export type Comment = { id: string; post_id: string; text: string };

/** The ads API, over data that a test may change. */
export class AdsSimulator {
  /** For each account, the longest window that its stats are served for, in days. */
  readonly accounts = new Map<string, number>();
  readonly stats = new Map<string, Stat>();
  readonly posts = new Map<string, Post>();
  readonly comments = new Map<string, Comment>();
  #lastId = 0;

  constructor(
    private readonly clock: { now(): number },
    readonly startDate: string,
  ) {}

  readonly handlers = [
    http.get("/accounts", () => rows([...this.accounts.keys()].map((id) => ({ id })))),
    http.get<{ id: string }>("/accounts/:id/stats", ({ request, params }) => {
      const [maxDays, range] = [this.accounts.get(params.id), rangeOf(request)];
      if (maxDays === undefined) return refuse(404, "not_found");
      if (!range) return refuse(400, "bad_window");
      if (range.days > maxDays) return refuse(400, "window_too_large");
      return rows(
        [...this.stats.values()].filter((stat) => stat.account_id === params.id && range.holds(stat)),
      );
    }),
    http.get("/posts", ({ request }) => {
      const range = rangeOf(request);
      if (!range) return refuse(400, "bad_window");
      return rows([...this.posts.values()].filter(range.holds).sort((a, b) => b.at.localeCompare(a.at)));
    }),
    http.get<{ id: string }>("/posts/:id/comments", ({ params }) => {
      if (!this.posts.has(params.id)) return refuse(404, "not_found");
      return rows([...this.comments.values()].filter((comment) => comment.post_id === params.id));
    }),
  ];

  addAccount(maxDays = 30): string {
    const id = this.#nextId("account");
    this.accounts.set(id, maxDays);
    return id;
  }

  addStat(accountId: string, atMs = this.clock.now()): Stat {
    const stat = {
      id: this.#nextId("stat"),
      account_id: accountId,
      at: new Date(atMs).toISOString(),
      clicks: 0,
    };
    this.stats.set(stat.id, stat);
    return stat;
  }

  addPost(atMs = this.clock.now()): Post {
    const post = { id: this.#nextId("post"), at: new Date(atMs).toISOString() };
    this.posts.set(post.id, post);
    return post;
  }

  addComment(postId: string): Comment {
    const comment = { id: this.#nextId("comment"), post_id: postId, text: "Does it come in blue?" };
    this.comments.set(comment.id, comment);
    return comment;
  }

  removeAccount(id: string): void {
    this.accounts.delete(id);
    for (const stat of this.stats.values()) if (stat.account_id === id) this.stats.delete(stat.id);
  }

  removePost(id: string): void {
    this.posts.delete(id);
    for (const comment of this.comments.values())
      if (comment.post_id === id) this.comments.delete(comment.id);
  }

  /** Adds history, from the start date to now. */
  populate(random: Random, { accounts, posts }: { accounts: number; posts: number }): void {
    for (let count = 0; count < accounts; count++) this.#addAccountWithHistory(random);
    for (let count = 0; count < posts; count++) {
      const { id } = this.addPost(this.#pastTime(random));
      for (let left = random.int(0, 3); left > 0; left--) this.addComment(id);
    }
  }

  /** Every kind of change that the API allows. */
  readonly mutations: Record<string, (random: Random) => void> = {
    "add a stat": onOne(this.accounts, (id) => this.addStat(id)),
    "add a backdated stat": onOne(this.accounts, (id, _, random) => this.addStat(id, this.#pastTime(random))),
    "edit a stat": onOne(this.stats, (id, stat) => this.stats.set(id, { ...stat, clicks: stat.clicks + 1 })),
    "delete a stat": onOne(this.stats, (id) => this.stats.delete(id)),
    "add an account": (random) => this.#addAccountWithHistory(random),
    "delete an account": onOne(this.accounts, (id) => this.removeAccount(id)),
    "add a post": () => this.addComment(this.addPost().id),
    "delete a post": onOne(this.posts, (id) => this.removePost(id)),
    "add a comment": onOne(this.posts, (id) => this.addComment(id)),
    "edit a comment": onOne(this.comments, (id, old) =>
      this.comments.set(id, { ...old, text: `${old.text}?` }),
    ),
    "delete a comment": onOne(this.comments, (id) => this.comments.delete(id)),
  };

  #addAccountWithHistory(random: Random): void {
    const id = this.addAccount(random.pick([30, 30, 20, 7]));
    for (let left = random.int(3, 12); left > 0; left--) this.addStat(id, this.#pastTime(random));
  }

  /** Often midnight, where windows meet. */
  #pastTime(random: Random): number {
    const startMs = Date.parse(this.startDate);
    const sinceMs = random.int(0, this.clock.now() - startMs - 1);
    return startMs + sinceMs - (random.chance(0.3) ? sinceMs % DAY_MS : 0);
  }

  #nextId(kind: string): string {
    this.#lastId += 1;
    return `${kind}-${String(this.#lastId).padStart(4, "0")}`;
  }
}

const rows = (found: object[]): Response => HttpResponse.json({ rows: found });
const refuse = (status: number, error: string): Response => HttpResponse.json({ error }, { status });

function rangeOf(request: Request) {
  const { searchParams } = new URL(request.url);
  const bound = (name: string) => Date.parse(searchParams.get(name) ?? "");
  const [start, end] = [bound("start"), bound("end")];
  if (!(start < end)) return undefined;
  const holds = ({ at }: { at: string }) => Date.parse(at) >= start && Date.parse(at) < end;
  return { days: (end - start) / DAY_MS, holds };
}

/** A change to one row of a table, if it has any. */
function onOne<Row>(table: Map<string, Row>, change: (id: string, row: Row, random: Random) => void) {
  return (random: Random) => {
    const entry = random.pick(table);
    if (entry) change(...entry, random);
  };
}
