import { defineConnector, lazyResource } from "@weir/sdk";
import { Company } from "./company.ts";
import { configSchema } from "./config.ts";
import { STANDARD_OBJECTS, specOf } from "./objects.ts";
import { loadResource } from "./resource.ts";

export default defineConnector({
  name: "source-sage-intacct",
  config: configSchema,
  async resources(context) {
    const company = new Company(context);
    const names =
      context.purpose === "discover"
        ? [...STANDARD_OBJECTS.keys(), ...(await company.customObjects())]
        : context.bound.map(({ name }) => name);
    // Loading again is what brings in a new custom field, or a change of the user's zone.
    return names.map((name) =>
      lazyResource({ name, refresh: "PT6H", load: () => loadResource(company, specOf(name)) }),
    );
  },
});
