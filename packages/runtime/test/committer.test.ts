import { expect, test, vi } from "vitest";
import type { Sink, Transaction } from "../src/commit/transaction.ts";
import { Transactor } from "../src/commit/transactor.ts";
import { type Committed, Committer } from "../src/run/committer.ts";

const collection = {
  name: "rows",
  key: ["/id"],
  writeSchema: { type: "object", required: ["id"], properties: { id: { type: "integer" } } },
};
/** One row and its checkpoint, by default of just over 1 MiB. */
const part = (id: number, size = 2 ** 20) => [
  JSON.stringify({ captured: { binding: 0, doc: { id, text: "x".repeat(size) } } }),
  JSON.stringify({ checkpoint: { state: { updated: { id }, mergePatch: true } } }),
];

function committerFor(commit: Sink["commit"]) {
  const transactor = new Transactor([{ collection }]);
  transactor.opened = { explicitAcknowledgements: false };
  const [onCommit, onFailure] = [vi.fn(async (_: Committed) => false), vi.fn()];
  return { onCommit, onFailure, committer: new Committer(transactor, { commit }, { onCommit, onFailure }) };
}

test("a backlog shares commits of a bounded size, and each checkpoint is reported once, after its commit", async () => {
  const commits: unknown[] = [];
  let accepted = 0;
  const { committer, onCommit } = committerFor(async (first, more) => {
    const ids: number[] = [];
    for (let each: Transaction | undefined = first; each; each = more?.()) {
      await new Promise(setImmediate);
      ids.push(...each.updates.map(({ updated }) => (updated as { id: number }).id));
      expect(accepted - Math.max(...ids)).toBeLessThanOrEqual(1);
    }
    expect(onCommit).toHaveBeenCalledTimes(commits.length);
    commits.push(ids);
  });
  for (accepted = 1; accepted <= 14; accepted++) await committer.accept(part(accepted));
  await committer.close();

  expect(commits).toEqual([
    [1, 2, 3, 4, 5, 6],
    [7, 8, 9, 10, 11, 12],
    [13, 14],
  ]);
  expect(onCommit.mock.calls.map(([{ checkpoints }]) => checkpoints).filter(Boolean)).toEqual([6, 6, 2]);
});

test("a trickle of small checkpoints does not keep a commit open", async () => {
  const joined: unknown[] = [];
  const { committer, onCommit } = committerFor(async (_, more) => {
    if (joined.length === 0) await committer.accept(part(2, 10));
    joined.push(more?.());
  });
  await committer.accept(part(1));
  await committer.close();
  expect(joined).toEqual([undefined, undefined]);
  expect(onCommit.mock.calls.map(([{ checkpoints }]) => checkpoints)).toEqual([1, 1]);
});

test("a commit that fails reports nothing, and frees a reader that is waiting for room", async () => {
  const failure = new Error("The disk is full.");
  const { committer, onCommit, onFailure } = committerFor(async () => {
    await new Promise(setImmediate);
    throw failure;
  });
  await committer.accept(part(1));
  await expect(committer.accept(part(2))).rejects.toBe(failure);
  expect(onCommit).not.toHaveBeenCalled();
  expect(onFailure).toHaveBeenCalledWith(failure);
});
