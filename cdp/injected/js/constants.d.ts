// The types of ../constants.py, from which the linker writes this module.

export const BLOCK: number, SPACED: number, IN_VIEW: number, POINTER: number, LISTENER: number;
export const PREFORMATTED: number, TRANSPARENT: number;
export const SCROLLER: number, MODAL: number, FOCUSABLE: number, EDITABLE: number, TICKER: number;
export const CHANNEL: string, TEXT: string, GAP: string, MAX_DEPTH: number;
export const CODE_EDITOR: string, TERMINAL: string;
export const BROWSER_SCHEMES: string[];
export const APART: string, AS_TYPED: Record<string, string>, STRUCK: string, STAND_INS: Record<string, string>;
export const BUTTON_INPUTS: string[], LABEL_ATTRIBUTES: string[];
export const OPTION_ROLES: string[], CONTROL_ROLES: string[], FIELD_ROLES: string[];
export const DIALOG_ROLES: string[], TABLE_ROLES: string[];
