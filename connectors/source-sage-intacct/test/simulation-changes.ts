import type { Lag, Random, Source } from "@weir/testkit";
import type { SageSimulator } from "../simulator/index.ts";

const DAY_MS = 86_400_000;
const AWKWARD_TEXT = ["plain", `<a href="x">&amp; 'co'</a>`, "tab\tand\nline", "007", "Øre 💶"];

/** The ways in which the simulation changes these streams. */
export function bookkeeping(sage: SageSimulator, streams: readonly string[], lag: Lag): Source["mutations"] {
  const lineObjects = streams.filter((stream) => sage.table(stream).type.header);
  const headerOf = (stream: string) => sage.table(stream).type.header ?? stream;
  const headers = [...new Set(streams.map(headerOf))];
  for (const stream of streams) sage.addField(stream, { id: "REVISION", type: "TEXT" });

  let revisions = 0;
  const revised = (random: Random) => ({ REVISION: `${++revisions} ${random.pick(AWKWARD_TEXT)}` });
  const late = () => ({ lagMs: lag.writeDelayMs() });
  /** A mutation of one of `objects`, which is given a row of it if there is one. */
  const change =
    (objects: string[], act: (random: Random, object: string, id: number | undefined) => void) =>
    (random: Random) => {
      const object = random.pick(objects);
      if (object) act(random, object, random.pick(sage.ids(headerOf(object))));
    };

  return {
    create: change(headers, (random, object) => {
      const options = {
        ...late(),
        nullStamps: random.pick([undefined, undefined, "modified", "both"] as const),
        entity: random.pick([undefined, "WEST"]),
        at: random.chance(0.1) ? sage.now() + random.int(1, 400 * DAY_MS) : undefined,
      };
      const header = sage.create(object, revised(random), options);
      for (const lines of lineObjects.filter((each) => headerOf(each) === object)) {
        for (let left = random.int(0, 3); left > 0; left--) sage.create(lines, {}, { ...options, header });
      }
    }),
    edit: change(headers, (random, object, id) => id && sage.update(object, id, revised(random), late())),
    delete: change(headers, (_, object, id) => id && sage.delete(object, id, late())),
    // In the audit log, an all-digit natural id looks like the RECORDNO of a row that is still there.
    "delete a lookalike": change(headers, (_, object, id) => {
      const { naturalId } = sage.table(object).type;
      if (id && naturalId) sage.delete(object, sage.create(object, { [naturalId]: `${id}` }));
    }),
    "save lines": change(lineObjects, (random, object, header) => {
      if (!header) return;
      const kept = sage.lineIds(object, header).filter(() => random.chance(0.7));
      const lines = kept.map((id) => ({ id, values: random.chance(0.5) ? revised(random) : undefined }));
      sage.saveLines(
        object,
        header,
        random.chance(0.5) ? [...lines, { values: revised(random) }] : lines,
        late(),
      );
    }),
  };
}
