import { type ConnectorContext, HttpError, UnavailableError } from "@weir/sdk";
import { isSageError } from "./api/errors.ts";
import { Gateway } from "./api/gateway.ts";
import { dimensionsOf, type Field, fieldsOf, objectNamesOf } from "./api/replies.ts";
import { Table } from "./api/table.ts";
import { element } from "./api/xml.ts";
import { Budget } from "./budget.ts";
import type { Config } from "./config.ts";
import { CUSTOM_KEY, STANDARD_OBJECTS } from "./objects.ts";
import { Preferences } from "./preferences.ts";
import { Activity } from "./read/activity.ts";
import { AuditLog } from "./read/audit-log.ts";

/** What the bindings of one run share. It outlives their resources, which are loaded again now and then. */
export class Company {
  readonly budget: Budget;
  readonly gateway: Gateway;
  readonly preferences: Preferences;
  readonly auditLog: AuditLog;
  readonly table = perObject((name) => new Table(name, this.gateway, this.context));
  readonly activity = perObject(() => new Activity());

  constructor(readonly context: ConnectorContext<Config>) {
    this.budget = new Budget(context);
    this.gateway = new Gateway(context, ({ backfill = false }) => this.budget.count(backfill));
    this.preferences = new Preferences(this.gateway, context);
    this.auditLog = new AuditLog(this.table("AUDITHISTORY"), context);
  }

  /** `lookup` ignores permissions, so only a query shows whether the user may read the object. */
  async lookup(object: string): Promise<Field[]> {
    const call = element("lookup", element("object", object));
    const fields = await this.gateway.call(call, fieldsOf).catch((error: unknown) => {
      if (!isSageError(error, "unknown-object", "denied")) throw error;
      throw new UnavailableError(`This company has no object named ${object}. ${error.message}`);
    });
    if (fields.length === 0) throw new UnavailableError(`Sage lists no fields for ${object}.`);
    return fields;
  }

  /** Custom objects and user-defined dimensions. Sage lists the former among all the rest, so each is looked up. */
  async customObjects(): Promise<string[]> {
    const { gateway } = this;
    const orNone = (error: unknown) => {
      if (!isSageError(error, "denied")) throw error;
      this.context.log.warn(`Some custom objects may be left out. ${error.message}`);
      return [];
    };
    const listed = await this.#everyObject().catch(orNone);
    const dimensions = await gateway.call(element("getDimensions"), dimensionsOf).catch(orNone);
    const names = dimensions.filter(({ userDefined }) => userDefined).map(({ object }) => object);
    const seen = new Set([...STANDARD_OBJECTS.keys(), ...names.map((name) => name.toUpperCase())]);
    for (const name of listed) {
      if (seen.has(name.toUpperCase())) continue;
      seen.add(name.toUpperCase());
      if (await this.#isCustom(name)) names.push(name);
    }
    return names;
  }

  #everyObject(): Promise<string[]> {
    return this.gateway.call(element("inspect", element("object", "*")), objectNamesOf);
  }

  /**
   * One object that Sage can never describe must not stop discovery. An outage must, since Flow removes the
   * bindings that are left out. So an object is given up only if it fails on both sides of a call that works.
   */
  async #isCustom(name: string, failedBefore = false): Promise<boolean> {
    try {
      return (await this.lookup(name)).some(({ id }) => id === CUSTOM_KEY);
    } catch (error) {
      if (error instanceof UnavailableError || isSageError(error, "other")) return false;
      if (!(error instanceof HttpError && error.kind === "server")) throw error;
      if (failedBefore) {
        this.context.log.warn(`${name} is left out, since Sage cannot describe it. ${error.message}`);
        return false;
      }
      await this.#everyObject();
      return this.#isCustom(name, true);
    }
  }
}

function perObject<Value>(create: (name: string) => Value): (name: string) => Value {
  const values = new Map<string, Value>();
  return (name) => {
    const value = values.get(name) ?? create(name);
    values.set(name, value);
    return value;
  };
}
