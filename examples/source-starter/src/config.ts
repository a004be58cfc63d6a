import { accessToken, advanced } from "@weir/sdk";
import * as z from "zod";

export const config = z.object({
  credentials: accessToken(),
  advanced: advanced({
    base_url: z
      .url()
      .default("https://api.example")
      .meta({ title: "Base URL", description: "Where the API is." }),
  }),
});
