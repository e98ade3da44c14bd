// What Chrome has and TypeScript's library lacks, and the globals of our isolated world.

/** The binding that page/secret_fields.py listens to. */
declare var tabwireReport: ((report: string) => void) | undefined;
declare var secretFields: import("./secrets.js").SecretFields | undefined;

interface Array<T> {
  filter(predicate: BooleanConstructor): Exclude<T, null | undefined | false>[];
}

interface Element {
  readonly editContext?: { readonly text: string; updateSelection(start: number, end: number): void } | null;
}

interface LayoutShift extends PerformanceEntry {
  readonly value: number;
  readonly hadRecentInput: boolean;
  readonly sources: { readonly node: Node | null }[];
}
