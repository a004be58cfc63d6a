export const CURSOR_KINDS = ["time", "sync-token", "snapshot"] as const;

export type CursorKind = (typeof CURSOR_KINDS)[number];
