export default function announceMissingDatabase(): void {
  if (process.env.PG_URL) return;
  console.warn("Skipping the PostgreSQL tests, since PG_URL names no server. .ci/run starts one.");
}
