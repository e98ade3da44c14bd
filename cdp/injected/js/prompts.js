// Runs in the page's own world for the length of one call. Refuses what would open one of the browser's own dialogs,
// which DevTools can neither see nor answer, and tells prompt_relay.js of that and of each request for a permission.
// The page may have variables with the names of globals, such as `URL` and `navigation`.

import { announce, bus } from "./announce.js";
import { BROWSER_SCHEMES } from "./constants.js";
import { downloadingHandle } from "./save_picker.js";

/** @param {string} channel The start of the names of our events, which the page cannot guess. */
export function guardPrompts(channel) {
  const page = /** @type {Record<string, any>} */ (window);
  const listeners = new window.AbortController();
  const { signal } = listeners;
  bus().addEventListener(`${channel} unguard`, () => listeners.abort(), { signal });

  /**
   * @param {string} kind
   * @param {string} subject
   */
  const tell = (kind, subject = "") => announce(`${channel} prompt`, `${kind} ${subject}`);

  /**
   * @param {Record<string, any> | undefined} owner
   * @param {string} name
   * @param {(...args: any[]) => unknown} intercept What it gives takes the place of the call, unless that is falsy.
   * @param {unknown} [result] Given in the place of that.
   */
  function wrap(owner, name, intercept, result) {
    const original = owner?.[name];
    if (!owner || typeof original !== "function") return;
    const proxy = new Proxy(original, {
      apply(call, self, args) {
        const answer = !signal.aborted && intercept(...args);
        return answer ? (answer instanceof Promise ? answer : result) : Reflect.apply(call, self, args);
      },
    });
    owner[name] = proxy;
    signal.addEventListener("abort", () => owner[name] === proxy && (owner[name] = original));
  }

  /**
   * As when a person cancels the dialog.
   * @param {string} kind
   */
  function cancel(kind, error = "NotAllowedError") {
    tell(kind);
    return Promise.reject(new DOMException("The request was cancelled.", error));
  }

  /** @param {unknown} address */
  function isForApp(address) {
    const link = /** @type {HTMLAnchorElement} */ (document.createElementNS("http://www.w3.org/1999/xhtml", "a"));
    link.href = String(address);
    const scheme = link.protocol.slice(0, -1);
    return scheme && !BROWSER_SCHEMES.includes(scheme) && tell("app", link.href);
  }

  /** @param {(string | false)[]} names */
  const ask = (...names) => names.forEach((name) => name && tell("permission", name));

  /** @param {Record<string, unknown>} [options] Conditional mediation only adds to a field's suggestions. */
  const signIn = (options) => options?.publicKey && options.mediation !== "conditional" && cancel("passkey");

  wrap(page, "print", () => tell("print"));
  wrap(page, "showSaveFilePicker", downloadingHandle);
  wrap(page, "open", isForApp, null);
  wrap(page.CredentialsContainer?.prototype, "get", signIn);
  wrap(page.CredentialsContainer?.prototype, "create", signIn);
  wrap(page.MediaDevices?.prototype, "getDisplayMedia", () => cancel("screen"));
  wrap(page.PaymentRequest?.prototype, "show", () => cancel("payment", "AbortError"));
  wrap(page.Navigator?.prototype, "share", () => cancel("share", "AbortError"));
  for (const bus of ["Bluetooth", "HID", "USB", "Serial"])
    wrap(page[bus]?.prototype, bus === "Serial" ? "requestPort" : "requestDevice", () =>
      cancel("device", "NotFoundError"),
    );

  for (const name of ["getCurrentPosition", "watchPosition"])
    wrap(page.Geolocation?.prototype, name, () => ask("geolocation"));
  for (const name of ["read", "readText"]) wrap(page.Clipboard?.prototype, name, () => ask("clipboard-read"));
  wrap(page.Notification, "requestPermission", () => ask("notifications"));
  wrap(page.PushManager?.prototype, "subscribe", () => ask("notifications"));
  wrap(page.MediaDevices?.prototype, "getUserMedia", (wanted) =>
    ask(wanted?.video && "camera", wanted?.audio && "microphone"),
  );
  wrap(page.Navigator?.prototype, "requestMIDIAccess", () => ask("midi"));
  wrap(page.IdleDetector, "requestPermission", () => ask("idle-detection"));
  wrap(page, "queryLocalFonts", () => ask("local-fonts"));
  wrap(page, "getScreenDetails", () => ask("window-management"));

  /** @param {Event} event A link to another window or frame gets no `navigate` event here. */
  function followLink(event) {
    const link = event.composedPath().find((each) => each instanceof HTMLAnchorElement);
    if (link && !event.defaultPrevented && isForApp(link.href)) event.preventDefault();
  }
  // The page's own listeners may still cancel the click, so ours is added last.
  const followLast = () => addEventListener("click", followLink, { signal, once: true });
  addEventListener("click", followLast, { signal, capture: true });
  window.navigation?.addEventListener?.(
    "navigate",
    (event) => isForApp(event.destination.url) && event.preventDefault(),
    {
      signal,
    },
  );
}
