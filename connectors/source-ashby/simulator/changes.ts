import type { Random } from "@weir/testkit/server";
import type { Account, Entry } from "./account.ts";
import { ENDPOINTS, type Endpoint, type TableName } from "./endpoints.ts";
import { eventRow, type Row, STAGES, uuid } from "./rows.ts";

const YEAR_MS = 365 * 86_400_000;

/** What happens in a recruiting team's day. No change gives a row a content that it has had before. */
export class Changes {
  #revision = 0;

  constructor(private readonly account: Account) {}

  /** A new candidate applies for a job. */
  apply = (): void => {
    const { id, name } = this.account.insert("candidates");
    const application = this.account.insert("applications", { candidate: { id, name } });
    this.account.insert("application_history", { title: STAGES[0] }, { parentId: application.id });
  };

  moveStage = (random: Random): void => {
    const application = this.#pick("applications", random);
    if (!application) return;
    const title = random.pick(STAGES);
    this.#update(application, { currentInterviewStage: { title, type: "Active" } });
    this.account.insert("application_history", { title }, { parentId: uuid(application.serial) });
  };

  backdate = (random: Random): void => {
    const application = this.#pick("applications", random);
    if (application) this.account.backdate(application, this.account.now() - random.int(1, 4 * YEAR_MS));
  };

  merge = (random: Random): void => {
    const { account } = this;
    const [loser, survivor] = [this.#pick("candidates", random), this.#pick("candidates", random)];
    if (!loser || !survivor || loser === survivor) return;
    const silent = !account.switches.mergeInDelta;
    const [lostId, id] = [uuid(loser.serial), uuid(survivor.serial)];
    const moved = account
      .entries("applications")
      .filter((each) => (account.rowOf(each).candidate as Row).id === lostId);
    for (const application of moved) this.#update(application, { candidate: { id } }, silent);
    this.#update(survivor, { applicationIds: moved.map(({ serial }) => uuid(serial)) }, silent);
    account.delete(loser);
    const candidateId = [lostId, id].map((ref) => ({ ref, type: "Candidate" }));
    account.insert("audit_logs", { category: "CandidateMerged", changedFields: { candidateId } });
  };

  anonymise = (random: Random): void => {
    const candidate = this.#pick("candidates", random);
    const contacts = {
      primaryEmailAddress: null,
      emailAddresses: [],
      primaryPhoneNumber: null,
      phoneNumbers: [],
    };
    const silent = !this.account.switches.anonymisedInDelta;
    if (candidate) this.#update(candidate, { name: "Anonymized", ...contacts, socialLinks: [] }, silent);
  };

  /** Adds an event to a schedule, or takes one away. */
  reschedule = (random: Random): void => {
    const schedule = this.#pick("interview_schedules", random);
    if (!schedule) return;
    const events = this.account.rowOf(schedule).interviewEvents as Row[];
    const now = new Date(this.account.now()).toISOString();
    const added = eventRow(2 ** 40 + this.#revision, uuid(schedule.serial), now);
    const interviewEvents = events.length > 0 && random.chance(0.5) ? events.slice(1) : [...events, added];
    this.#update(schedule, { interviewEvents }, !this.account.switches.childTouchesParent);
  };

  insert(table: TableName, random: Random): void {
    const { parent }: Endpoint = ENDPOINTS[table];
    const owner = parent && this.#pick(parent.table, random);
    if (owner || !parent) this.account.insert(table, {}, { parentId: owner && uuid(owner.serial) });
  }

  /** Also archives the row, or restores it, if it is of a kind that can be. */
  edit(table: TableName, random: Random): void {
    const entry = this.#pick(table, random);
    if (!entry) return;
    const { isArchived } = this.account.rowOf(entry);
    this.#update(entry, isArchived === undefined ? {} : { isArchived: !isArchived });
  }

  /** Edits the oldest rows of a table at once, as an import does. */
  bulkEdit(table: TableName, count: number): void {
    for (const entry of this.account.entries(table).slice(0, count)) this.#update(entry, {});
  }

  delete(table: TableName, random: Random): void {
    const entry = this.#pick(table, random);
    if (entry) this.account.delete(entry);
  }

  /** Makes a row confidential, or lifts that. No delta shows either. */
  toggleHidden(table: TableName, random: Random): void {
    const entry = random.pick(this.account.entries(table));
    if (entry) this.account.setHidden(entry, !entry.hidden);
  }

  #pick(table: TableName, random: Random): Entry | undefined {
    const { parent }: Endpoint = ENDPOINTS[table];
    const entries = parent ? this.account.visible(table) : this.account.entries(table);
    return entries[random.int(0, entries.length - 1)];
  }

  #update(entry: Entry, fields: object, silent = false): void {
    this.account.update(entry, { ...fields, extraData: { revision: ++this.#revision } }, { silent });
  }
}
