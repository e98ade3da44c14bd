// Text from pages reaches the document through textContent and value only.
const $ = (id) => document.getElementById(id);
const BUTTONS = ["left", "middle", "right"];
const CALLS_KEPT = 200;
let socket;
let state = { tabs: [], following: true };
let picture = {};

// Connection

function connect() {
  const token = sessionStorage.token;
  $("gate").hidden = Boolean(token);
  $("app").hidden = !token;
  if (!token) return;
  const address = new URL("live", location.href.replace(/^http/, "ws"));
  address.searchParams.set("token", token);
  socket = new WebSocket(address);
  socket.onopen = () => showLink(true);
  socket.onmessage = ({ data }) => {
    const message = JSON.parse(data);
    ({ state: showState, picture: showPicture, call: showCall, problem: showProblem })[message.kind](message);
  };
  socket.onclose = async () => {
    showLink(false);
    showState({ tabs: [], following: true });
    // A refused WebSocket does not say why.
    const answer = await fetch(".", { headers: { Authorization: `Bearer ${token}` } }).catch(() => null);
    if (answer?.status !== 401) return setTimeout(connect, 1000);
    sessionStorage.removeItem("token");
    $("gate-note").textContent = "That token is wrong or has expired. `tabwire view` prints a new link.";
    connect();
  };
}

function send(kind, fields) {
  if (socket.readyState === WebSocket.OPEN) socket.send(JSON.stringify({ kind, ...fields }));
}

// Showing

function row(template, texts) {
  const made = $(template).content.firstElementChild.cloneNode(true);
  for (const [name, text] of Object.entries(texts)) made.querySelector(`.${name}`).textContent = text;
  return made;
}

function showLink(live) {
  $("link").textContent = live ? "Live" : "Offline";
  $("link").classList.toggle("live", live);
}

function showState(next) {
  const before = state;
  state = next;
  const shown = state.tabs.find((tab) => tab.id === state.shown);
  showTabs();
  showStage();
  if (document.activeElement !== $("url") || !state.control) $("url").value = shown?.url ?? "";
  $("follow").checked = state.following;
  $("app").classList.toggle("in-control", Boolean(state.control));
  $("control").disabled = !shown;
  $("control").textContent = state.control ? "Hand back" : "Take over";
  $("steering").disabled = $("keys").disabled = $("answering").disabled = !state.control;
  $("hint").textContent = state.control
    ? "Your mouse and keyboard go to the tab. The agent cannot use it until you hand back."
    : "You are watching. Take over to use the tab yourself.";
  $("hint").hidden = !shown;
  $("dialog").hidden = !state.dialog;
  if (state.dialog && state.dialog.text !== before.dialog?.text) {
    $("dialog-text").textContent = `The page has a ${state.dialog.text}`;
    $("dialog-input").hidden = state.dialog.prompt === null;
    $("dialog-input").value = state.dialog.prompt ?? "";
  }
  if (state.control && !before.control) $("keys").focus();
}

function showTabs() {
  const rows = [];
  for (const [session, tabs] of Map.groupBy(state.tabs, (tab) => tab.session)) {
    rows.push(Object.assign(document.createElement("h3"), { textContent: `Session: ${session}` }));
    for (const tab of tabs) {
      const title = [tab.name, tab.title].filter(Boolean).join(": ") || "Untitled";
      const button = row("tab-row", { id: tab.id, title, url: tab.url.replace(/^https?:\/\//, "") });
      button.ariaCurrent = String(tab.id === state.shown);
      button.classList.toggle("taken", tab.taken);
      button.onpointerdown = button.onclick = () => send("watch", { tab: tab.id }); // The list may be redrawn mid-click.
      rows.push(button);
    }
  }
  $("tabs").replaceChildren(...rows);
}

function showStage() {
  const pictured = Boolean(state.shown) && picture.tab === state.shown;
  $("picture").hidden = !pictured;
  $("empty").hidden = pictured;
  if (state.shown) $("empty").textContent = "No picture yet. A tab in the background draws once you take it over.";
  else $("empty").textContent = state.tabs.length ? "Choose a tab." : "No tab is open yet.";
}

function showPicture(message) {
  picture = message;
  $("picture").src = `data:image/jpeg;base64,${message.jpeg}`;
  showStage();
  // A hidden page gets no animation frames, so it asks for no more pictures either.
  requestAnimationFrame(() => send("seen", { frame: message.frame }));
}

function showCall({ tool, about, ms, client, reply, failed }) {
  const made = row("call-row", { tool, about, client, reply, ms: `${ms} ms`, gist: reply.split("\n")[0] });
  made.classList.toggle("failed", failed);
  $("calls").prepend(made);
  $("calls").children[CALLS_KEPT]?.remove();
}

let problemTimer;
function showProblem({ text }) {
  Object.assign($("problem"), { textContent: text, hidden: false });
  clearTimeout(problemTimer);
  problemTimer = setTimeout(() => ($("problem").hidden = true), 6000);
}

// Taking over

function sendMouse(kind, event, fields) {
  if (!state.control) return;
  event.preventDefault();
  const box = $("picture").getBoundingClientRect();
  const x = ((event.clientX - box.left) / box.width) * picture.width;
  const y = ((event.clientY - box.top) / box.height) * picture.height;
  const modifiers = event.altKey | (event.ctrlKey << 1) | (event.metaKey << 2) | (event.shiftKey << 3);
  send("mouse", { event: { kind, at: [x, y], buttons: event.buttons, modifiers, ...fields } });
}

let held; // A drag goes on outside the picture.
$("picture").onmousedown = (event) => {
  if (!state.control) return;
  held = BUTTONS[event.button];
  sendMouse("down", event, { button: held, count: event.detail });
  $("keys").focus();
};
onmouseup = (event) => {
  if (held) sendMouse("up", event, { button: held, count: event.detail });
  held = undefined;
};
onmousemove = (event) => {
  if (held || event.target === $("picture")) sendMouse("move", event, { button: held });
};
$("picture").onwheel = (event) => sendMouse("wheel", event, { delta: [event.deltaX, event.deltaY] });
$("picture").oncontextmenu = () => !state.control;

// Characters are left to the text area, which knows the layout, dead keys, input methods and the clipboard.
$("keys").onkeydown = (event) => {
  const shortcut = (event.ctrlKey && !event.altKey) || event.metaKey;
  const character = [...event.key].length === 1;
  const partial = /^(Shift|Control|Alt|AltGraph|Meta|CapsLock|NumLock|Dead|Process|Unidentified)$/.test(event.key);
  if (event.isComposing || partial || (character && (!shortcut || event.key.toLowerCase() === "v"))) return;
  event.preventDefault();
  const modifiers = [shortcut && "ControlOrMeta", event.altKey && "Alt", event.shiftKey && "Shift"];
  send("press", { key: [...modifiers.filter(Boolean), event.key].join("+") });
};
$("keys").oninput = (event) => event.isComposing || sendTyped();
$("keys").addEventListener("compositionend", sendTyped);

function sendTyped() {
  const text = $("keys").value;
  $("keys").value = "";
  if (/^[ -~]$/.test(text)) send("press", { key: text });
  else if (text) send("text", { text });
}

function onSubmit(id, act) {
  $(id).onsubmit = (event) => {
    event.preventDefault();
    act();
    $("keys").focus();
  };
}

const answer = (accept) => send("answer", { accept, text: $("dialog-input").value });
onSubmit("dialog", () => answer(true));
$("dismiss").onclick = () => answer(false);
onSubmit("address", () => send("open", { url: $("url").value }));
for (const button of document.querySelectorAll("[data-go]")) {
  button.onclick = () => send("go", { where: button.dataset.go });
}
$("control").onclick = () => send("control", { wanted: !state.control });
$("follow").onchange = () => send("watch", { tab: $("follow").checked ? null : (state.shown ?? null) });
onSubmit("gate", () => {
  sessionStorage.token = $("token").value.trim();
  $("token").value = "";
  connect();
});

// The token leaves the address bar, and lasts as long as this tab.
const linked = new URLSearchParams(location.search).get("token");
if (linked) sessionStorage.token = linked;
history.replaceState(null, "", location.pathname);
connect();
