/**
 * Whether removing `absent` of `held` rows, on the evidence of a listing alone, looks more like a reduced
 * permission than like real deletes. Connectors and the runtime both hold such deletes back.
 */
export function isMassDelete(absent: number, held: number): boolean {
  return absent > 100 && absent * 2 > held;
}
