import type { Random } from "@weir/testkit/server";
import { AUDIT } from "./company/audit.ts";
import type { Company } from "./company/company.ts";

type Transaction = readonly [header: string, lines: string];
const TRANSACTIONS: [Transaction, ...Transaction[]] = [
  ["GLBATCH", "GLENTRY"],
  ["APBILL", "APBILLITEM"],
  ["ARINVOICE", "ARINVOICEITEM"],
  ["APPYMT", "APPYMTDETAIL"],
  ["ARPYMT", "ARPYMTDETAIL"],
];
const MASTER_DATA = ["CUSTOMER", "VENDOR", "ITEM", "EMPLOYEE", "TASK", "PROJECT", "GLACCOUNT"] as const;
const PREFERENCES = {
  FISCAL_YEAR_START: "January",
  BASE_CURRENCY: "USD",
  ACCOUNT_LENGTH: "5",
  TIMEZONE: "GMT",
};

/** Opens the books with a year of history: about this many transactions, and master data to match. */
export function stockCompany(company: Company, transactions: number): void {
  company.addCustomObject("vehicle", "plate mileage:INTEGER insured:BOOLEAN");
  company.addCustomObject("grant", "funder amount:CURRENCY", "dimension");
  company.addField("CUSTOMER", { id: "ACCOUNT_MANAGER_NAME", type: "TEXT" });
  for (const [PROPERTY, VALUE] of Object.entries(PREFERENCES))
    company.create("COMPANYPREF", { PROPERTY, VALUE });
  for (const [header] of TRANSACTIONS)
    company.generate(header, Math.ceil(transactions / TRANSACTIONS.length), { lines: 3 });
  for (const object of MASTER_DATA) company.generate(object, Math.ceil(transactions / 20));
  for (const { name, header } of company.types) {
    if (!header && name !== AUDIT && company.table(name).lastId === 0)
      company.generate(name, 6, { lines: 2 });
  }
}

/** A row that someone created, edited or deleted. */
export interface Edit {
  object: string;
  id: number;
  deleted: boolean;
}

/** Does one thing that a finance team does. It mostly enters transactions, and corrects recent ones. */
export function doBusiness(company: Company, random: Random): Edit {
  const isMaster = random.chance(0.2);
  const [object, lineObject] = isMaster ? [random.pick(MASTER_DATA)] : random.pick(TRANSACTIONS);
  const rows = company.table(object).seek(Infinity).sorted("id");
  const id = rows.at(-random.int(1, isMaster ? rows.length : 50))?.id;
  const roll = random.next();
  const newLine = () => ({ values: { AMOUNT: (random.int(500, 900_000) / 100).toFixed(2) } });

  if (id === undefined || roll < (isMaster ? 0.3 : 0.6)) {
    const entity = lineObject && random.chance(0.2) ? "WEST" : undefined;
    const header = company.create(object, {}, { entity });
    for (let left = random.int(2, 4); lineObject && left > 0; left--)
      company.create(lineObject, {}, { header });
    return { object, id: header, deleted: false };
  }
  if (roll > 0.95) {
    company.delete(object, id);
    return { object, id, deleted: true };
  }
  if (lineObject && roll > 0.85) {
    const kept = company
      .lineIds(lineObject, id)
      .slice(1)
      .map((line) => ({ id: line }));
    company.saveLines(lineObject, id, [...kept, newLine()]);
  }
  company.update(
    object,
    id,
    lineObject ? { STATE: random.pick(["Posted", "Paid"]) } : { STATUS: random.pick(["active", "inactive"]) },
  );
  return { object, id, deleted: false };
}
