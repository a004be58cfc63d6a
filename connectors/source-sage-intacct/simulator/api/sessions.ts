import type { Company } from "../company/company.ts";
import { SIGN_IN_REFUSALS, signInError } from "./errors.ts";
import type { Element } from "./xml.ts";

/** Named as in the connector's config. */
export const CREDENTIALS = {
  sender_id: "example_sender",
  sender_password: "sender<&>'secret-51c9",
  company_id: "example_company",
  user_id: "example_user",
  password: 'user"&amp;secret-7be2',
};

interface Session {
  endpoint: string;
  entity: string;
  expiresAt: number;
}

/** Who may call: the credentials that Sage expects, and the API sessions it has issued. */
export class Sessions {
  readonly credentials = { ...CREDENTIALS };
  senderAuthorized = true;
  /** A real account locks after a few of these. */
  failedLogins = 0;
  /** Every id ever issued. Each is a secret. */
  readonly issued: string[] = [];
  readonly #live = new Map<string, Session>();
  readonly #company: Company;

  constructor(company: Company) {
    this.#company = company;
  }

  expireAll(): void {
    this.#live.clear();
  }

  checkSender(control: Element): void {
    const { sender_id, sender_password } = this.credentials;
    if (
      control.required("senderid").text === sender_id &&
      control.required("password").text === sender_password
    )
      return;
    this.failedLogins++;
    throw signInError("control", "Incorrect Intacct XML Partner ID or password.");
  }

  /** Returns the entity that the call works in, which is empty at the top level. */
  authenticate(authentication: Element, endpoint: string): string {
    const id = authentication.allow("sessionid", "login").optional("sessionid")?.text;
    if (id === undefined) return this.#login(authentication.required("login"));
    const { quirks, clock } = this.#company;
    const session = this.#live.get(id);
    if (session?.endpoint === endpoint && session.expiresAt > clock.now()) {
      session.expiresAt = clock.now() + quirks.sessionMs;
      return session.entity;
    }
    if (quirks.expiredSession === "invalid-session")
      throw signInError("authentication", `Invalid session ${id}`);
    throw SIGN_IN_REFUSALS[quirks.expiredSession]();
  }

  open(calledAt: string, entity: string): { sessionid: string; endpoint: string; locationid: string } {
    const { quirks, clock } = this.#company;
    const url = new URL(calledAt);
    // On loopback there is no second host to move to, so the path moves.
    if (quirks.movesEndpoint && url.hostname.endsWith(".intacct.com")) url.hostname = "api.p02.intacct.com";
    else if (quirks.movesEndpoint) url.pathname = "/p02/ia/xml/xmlgw.phtml";
    const sessionid = `kQ7vN2xR-session-${this.issued.length + 1}-Zt4w..`;
    this.issued.push(sessionid);
    this.#live.set(sessionid, { endpoint: url.href, entity, expiresAt: clock.now() + quirks.sessionMs });
    return { sessionid, endpoint: url.href, locationid: entity };
  }

  #login(login: Element): string {
    const { sender_id, company_id, user_id, password } = this.credentials;
    login.allow("userid", "companyid", "password", "clientid", "locationid");
    const expected = Object.entries({ userid: user_id, companyid: company_id, password });
    if (expected.some(([name, value]) => login.required(name).text !== value)) {
      this.failedLogins++;
      throw SIGN_IN_REFUSALS[this.#company.quirks.wrongLogin]();
    }
    if (!this.senderAuthorized) {
      const reason = `The sender ID '${sender_id}' is not authorized to make Web Services requests to company ID '${company_id}'.`;
      throw signInError("authentication", reason, {
        description: "Invalid Web Services Authorization",
        correction:
          "Contact the company administrator to grant Web Services authorization to this sender ID.",
      });
    }
    return login.optional("locationid")?.text ?? "";
  }
}
