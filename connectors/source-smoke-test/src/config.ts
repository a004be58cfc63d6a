import * as z from "zod";
import { customStreams } from "./custom-streams.ts";
import { isInstant, PARTITIONS, toInstant, toStepMs } from "./timeline.ts";

/** A batch is committed as one block, so it has to fit in memory. */
const MAX_BATCH_SIZE = 1_000_000;

const NOT_A_COUNT = "must be an integer, 1 or more";
const NOT_A_STEP = "must be a positive number of seconds or an ISO 8601 duration, in whole milliseconds";

const count = z.int(NOT_A_COUNT).min(1, NOT_A_COUNT);

export const smokeConfig = z
  .object({
    all_slow_streams: z.boolean().nullable().default(false).meta({
      title: "High-volume streams",
      description: "Offer large_batch_stream and incremental_batch_stream too.",
    }),
    large_batch_record_count: count.nullish().meta({
      title: "Large batch rows",
      description: "How many rows large_batch_stream has. Without it, 1,000.",
    }),
    // No `format`, since JSON Schema has none that takes both a date and a date-time.
    start_date: z
      .string()
      .refine(isInstant, "must be an ISO 8601 date or date-time, such as 2024-01-31")
      .transform(toInstant)
      .nullish()
      .meta({
        title: "Start date",
        description:
          "Where incremental_batch_stream starts if it has no cursor: an ISO 8601 date or date-time, " +
          "in UTC unless it has an offset. Without it, 1 January of the current UTC year.",
      }),
    cursor_step: z
      .union([z.string(), z.number()], NOT_A_STEP)
      .transform(toStepMs)
      .refine((ms) => ms > 0, NOT_A_STEP)
      .nullish()
      .meta({
        title: "Cursor step",
        description: "The time between rows, as seconds or an ISO 8601 duration. Without it, 1 second.",
      }),
    batch_size: count.max(MAX_BATCH_SIZE, "must be at most 1,000,000").nullish().meta({
      title: "Batch size",
      description: "Checkpoint after this many rows. At most 1,000,000.",
    }),
    batch_count: count.nullish().meta({
      title: "Batch count",
      description: "How many batches a run emits. Needs batch_size. Without it, a run emits 1,000 rows.",
    }),
    partition_by: z.enum(PARTITIONS, "must be day, week or month").nullish().meta({
      title: "Partition by",
      description: "Also checkpoint after the first row of a new UTC day, ISO week or month.",
    }),
    custom_streams: customStreams.nullish().meta({
      title: "Custom streams",
      description: "Streams of your own, offered beside the fixed ones.",
    }),
  })
  .refine((config) => !config.batch_count || config.batch_size, {
    path: ["batch_count"],
    error: "needs batch_size as well",
  });

export type SmokeConfig = z.output<typeof smokeConfig>;
