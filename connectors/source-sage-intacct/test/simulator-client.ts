import { VirtualClock } from "@weir/testkit";
import { getResponse } from "msw";
import { CREDENTIALS, type Quirks, SageSimulator } from "../simulator/index.ts";

const text = (value: string) => value.replaceAll("&", "&amp;").replaceAll("<", "&lt;");

export const ENDPOINT = "https://sage.example/ia/xml/xmlgw.phtml";
export const LOGIN = `<login><userid>${CREDENTIALS.user_id}</userid><companyid>${CREDENTIALS.company_id}</companyid><password>${text(CREDENTIALS.password)}</password></login>`;
export const AS_JSON = "<options><showprivate>true</showprivate><returnformat>json</returnformat></options>";

export const compare = (operator: string, field: string, ...values: (string | number)[]) =>
  `<${operator}><field>${field}</field>${values.map((value) => `<value>${value}</value>`).join("")}</${operator}>`;
export const where = (...parts: string[]) =>
  `<filter>${parts.length > 1 ? `<and>${parts.join("")}</and>` : parts[0]}</filter>`;
export const orderBy = (...fields: string[]) =>
  `<orderby>${fields.map((field) => `<order><field>${field}</field></order>`).join("")}</orderby>`;
export const query = (object: string, fields: string, rest = "") =>
  `<query><object>${object}</object><select>${fields.replace(/\S+/g, "<field>$&</field>")}</select>${rest}</query>`;

/** A simulator, and hand-written requests to it that owe nothing to the connector. */
export function simulatorWithClient(quirks: Partial<Quirks> = {}) {
  const clock = new VirtualClock("2025-01-15T12:00:00Z");
  const sage = new SageSimulator({ clock, quirks });

  async function post(call: string, { auth = LOGIN, url = ENDPOINT, uniqueid = false } = {}) {
    const control = `<senderid>${CREDENTIALS.sender_id}</senderid><password>${text(CREDENTIALS.sender_password)}</password><controlid>c</controlid><uniqueid>${uniqueid}</uniqueid><dtdversion>3.0</dtdversion><includewhitespace>false</includewhitespace>`;
    const body = `<request><control>${control}</control><operation><authentication>${auth}</authentication><content><function controlid="f">${call}</function></content></operation></request>`;
    const request = new Request(url, {
      method: "POST",
      headers: { "content-type": "application/xml" },
      body,
    });
    const response = await getResponse(sage.handlers, request);
    if (!response) throw new Error(`No handler matches ${url}.`);
    return response;
  }
  const send = async (...request: Parameters<typeof post>) => (await post(...request)).text();
  const rows = async (object: string, fields: string, rest = ""): Promise<Record<string, string | null>[]> =>
    JSON.parse(await send(query(object, fields, rest + AS_JSON)));
  const keys = async (object: string, rest = "") =>
    (await rows(object, "RECORDNO", rest.includes("<orderby>") ? rest : rest + orderBy("RECORDNO"))).map(
      (row) => Number(row.RECORDNO),
    );

  return { sage, clock, post, send, rows, keys };
}
