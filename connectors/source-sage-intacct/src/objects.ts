/** What is known of an object beforehand. Its key and stamps are only preferences: the company's `lookup` decides. */
export interface ObjectSpec {
  name: string;
  /** Null where `RECORDNO` does not identify a row. */
  key: string | null;
  modified: string;
  created: string;
  /**
   * "audit": the audit log is expected to name its deletes. "parent": its rows are lines, which vanish when their
   * parent changes. "scan": only a key scan finds them. "reload": it is read whole at each poll.
   */
  deletes: "audit" | "parent" | "scan" | "reload";
  parent?: string;
  enabled: boolean;
}

type Traits = Partial<Omit<ObjectSpec, "name" | "enabled">>;

const audit: Traits = { deletes: "audit" };
const scan: Traits = { deletes: "scan" };
const reload: Traits = { deletes: "reload" };
/** `WHENCREATED` is the date that a user typed on the document. */
const dated: Traits = { created: "AUWHENCREATED" };
const linesOf = (parent: string): Traits => ({ deletes: "parent", parent });

const CASH = "CCTRANSACTION OTHERRECEIPTS FUNDSTRANSFER BANKFEE CHARGEPAYOFF CREDITCARDFEE";
const ORDERS = ["SODOCUMENT", "PODOCUMENT", "INVDOCUMENT"];

const TABLE: [names: string, ...traits: Traits[]][] = [
  // General ledger
  ["GLACCOUNT GLJOURNAL TRXCURRENCIES GLBATCH GLBUDGETHEADER GLBUDGETITEM", audit],
  ["GLENTRY", linesOf("GLBATCH")],
  ["GLDETAIL", linesOf("GLBATCH"), dated],
  ["STATACCOUNT REPORTINGPERIOD ALLOCATION GLACCTGRP", scan],
  ["GLACCOUNTBALANCE", reload, { key: null }],
  // Payables
  ["VENDOR APTERM", audit],
  ["APBILL APADJUSTMENT APPYMT", audit, dated],
  ["APBILLITEM", linesOf("APBILL")],
  ["APADJUSTMENTITEM", linesOf("APADJUSTMENT")],
  ["APPYMTDETAIL", linesOf("APPYMT")],
  ["APBILLBATCH APRETAINAGERELEASE", scan],
  // Receivables
  ["CUSTOMER", audit],
  ["ARINVOICE", audit, dated],
  ["ARPYMT ARADJUSTMENT ARADVANCE", scan, dated],
  ["ARINVOICEITEM", linesOf("ARINVOICE")],
  ["ARADJUSTMENTITEM", linesOf("ARADJUSTMENT")],
  ["ARPYMTDETAIL", linesOf("ARPYMT")],
  ["ARINVOICEBATCH ARRETAINAGERELEASE ARTERM CUSTTYPE", scan],
  // Cash
  ["CHECKINGACCOUNT SAVINGSACCOUNT CREDITCARD", audit],
  ["DEPOSIT", audit, dated],
  [CASH, scan, dated],
  ...`DEPOSIT ${CASH}`.split(" ").map((name): [string, Traits] => [`${name}ENTRY`, linesOf(name)]),
  // Orders
  ["PODOCUMENT", audit, dated],
  ["SODOCUMENT INVDOCUMENT", scan, dated],
  ...ORDERS.map((name): [string, Traits, Traits] => [`${name}ENTRY`, linesOf(name), dated]),
  ...ORDERS.map((name): [string, Traits] => [`${name}SUBTOTALS`, linesOf(name)]),
  // Expenses
  ["EEXPENSES EXPENSEADJUSTMENTS EPPAYMENT", scan, dated],
  ["EEXPENSESITEM", linesOf("EEXPENSES")],
  ["EXPENSEADJUSTMENTSITEM", linesOf("EXPENSEADJUSTMENTS")],
  // Projects. PROJECT's audit rows do not hold its key.
  ["PROJECT", reload],
  ["TASK", audit],
  ["TIMESHEET COSTTYPE PROJECTCONTRACT PJESTIMATE", scan],
  ["TIMESHEETENTRY", linesOf("TIMESHEET")],
  // Contracts
  [
    "CONTRACT CONTRACTDETAIL CONTRACTUSAGE CONTRACTBILLINGSCHEDULE CONTRACTREVENUESCHEDULE REVRECSCHEDULE",
    scan,
  ],
  ["CONTRACTBILLINGSCHEDULEENTRY", linesOf("CONTRACTBILLINGSCHEDULE")],
  ["REVRECSCHEDULEENTRY", linesOf("REVRECSCHEDULE")],
  // Dimensions and company
  ["CLASS DEPARTMENT LOCATION EMPLOYEE ITEM TAXDETAIL LOCATIONENTITY WAREHOUSE", audit],
  ["CONTACT USERINFO TAXSOLUTION EXCHANGERATE EXCHANGERATEENTRY", scan],
  ["COMPANYPREF TIMETYPE SOPRICELIST POPRICELIST ITEMWAREHOUSEINFO GLACCTGRPHIERARCHY", reload],
];

const ENABLED = new Set(
  [
    "CUSTOMER APTERM CLASS DEPARTMENT EMPLOYEE GLACCOUNT LOCATION TAXDETAIL VENDOR TRXCURRENCIES GLJOURNAL",
    "ITEM TASK COMPANYPREF PROJECT GLBATCH GLENTRY APBILL APBILLITEM APPYMT ARINVOICE ARINVOICEITEM ARPYMT",
  ].flatMap((names) => names.split(" ")),
);

export const STANDARD_OBJECTS: ReadonlyMap<string, ObjectSpec> = new Map(
  TABLE.flatMap(([names, ...traits]) =>
    names.split(" ").map((name): [string, ObjectSpec] => {
      const usual = { name, key: "RECORDNO", modified: "WHENMODIFIED", created: "WHENCREATED" };
      return [name, Object.assign({ ...usual, deletes: "scan", enabled: ENABLED.has(name) }, ...traits)];
    }),
  ),
);

/** The key field of custom objects and user-defined dimensions, which no standard object has. */
export const CUSTOM_KEY = "id";

export function specOf(name: string): ObjectSpec {
  const custom = { name, key: CUSTOM_KEY, modified: "updatedAt", created: "createdAt" };
  return STANDARD_OBJECTS.get(name) ?? { ...custom, deletes: "scan", enabled: false };
}
