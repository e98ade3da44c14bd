declare const api: Record<string, unknown>;
declare var tabwireReport: ((report: string) => void) | undefined;
declare var secretFields: ReturnType<typeof watchSecretFields>;

// What the unchecked scripts in cdp/page/js declare in the scope that they share with the checked ones.
declare const CONTROLS: string, FIELDS: string, LABELLED: string, ROWS: string;
declare const INLINE: Set<string>;
declare const listening: WeakSet<Element>;
declare const action: { listeners: AbortController } | null;
declare function dom<T>(node: T): T;
declare function tagOf(node: Node | undefined): string;
declare function is(node: Node, selector: string): boolean;
declare function idOf(node: Node): number;
declare function elementOf(id: number): any;
declare function rootElement(): Element;
declare function parentOf(node: Node): Element;
declare function childrenOf(element: Element): Node[];
declare function lineage(node: Node, limit?: number): Element[];
declare function within(node: Node, ancestor: Node): boolean;
declare function closest(node: Node, selector: string): Element | undefined;
declare function rowAround(element: Element): Element | undefined;
declare function tidy(text: string): string;
declare function textOf(element: Element): string;
declare function textsOf(node: Node, limit: number, skip: (element: Element) => boolean): string[];
declare function labelOf(element: Element): string;
declare function labelsOf(element: Element): string[];
