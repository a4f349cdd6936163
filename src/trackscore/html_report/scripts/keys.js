// The keyboard. A control keeps its own keys only while the reader types in it, or has come to it by Tab.

const KEYS = {
  ArrowLeft: ({ shiftKey }) => stepFrames(shiftKey ? -10 : -1),
  ArrowRight: ({ shiftKey }) => stepFrames(shiftKey ? 10 : 1),
  ArrowUp: ({ shiftKey }) => (shiftKey ? stepLane(-1) : stepRow(-1)),
  ArrowDown: ({ shiftKey }) => (shiftKey ? stepLane(1) : stepRow(1)),
  k: () => stepRow(-1),
  j: () => stepRow(1),
  u: () => stepToUnseenRow(),
  m: () => toggleSeenOfMarkedRow(),
  f: () => toggleFilterToSelection(),
  Home: () => stepFrames(-state.scene.clock.count),
  End: () => stepFrames(state.scene.clock.count),
  n: ({ shiftKey }) => stepSwitch(1, shiftKey),
  p: ({ shiftKey }) => stepSwitch(-1, shiftKey),
  s: () => holdSelection(),
  " ": () => togglePlaying(),
  g: () => byId("frame").focus(),
  z: () => update({ closeUp: !state.closeUp }),
  w: () => showWhole(),
  i: () => toggleLeftOut(),
  "+": () => zoomBy(2),
  "=": () => zoomBy(2),
  "-": () => zoomBy(0.5),
  0: () => zoomBy(0),
  "?": () => (byId("keys").open = !byId("keys").open),
  Escape: () => closeMenus() || update({ selection: null }),
};
const LANE_KEYS = { ArrowUp: () => stepLane(-1), ArrowDown: () => stepLane(1) };
const TEXT_FIELDS = "input:not([type=range], [type=file], [type=checkbox])";
let cameByTab = false;

function isOwnKey(control, key) {
  if (control.matches(TEXT_FIELDS)) {
    if (key === "Escape") return false;
    // An empty filter offers its ids under the arrows. A number has no use for letters.
    if (key === "ArrowUp" || key === "ArrowDown") return control.list ? !control.value : false;
    return Boolean(control.list) || !/^[a-z ?]$/.test(key);
  }
  if (!cameByTab) return false;
  if (control.matches("select")) return ["ArrowUp", "ArrowDown", " "].includes(key);
  return key === " " && control.matches("button, summary, input:not([type=range])");
}

function closeMenus() {
  const menus = [...document.querySelectorAll(".menu[open]")];
  for (const menu of menus) menu.open = false;
  return menus.length > 0;
}

addEventListener("pointerdown", ({ target }) => {
  cameByTab = false;
  if (!target.closest(".menu")) closeMenus();
});
addEventListener("keydown", (event) => {
  const { target, ctrlKey, metaKey, altKey, isComposing } = event;
  // Choosing from a list of suggestions sends an event without a key.
  const key = event.key?.length === 1 ? event.key.toLowerCase() : event.key;
  if (!state.scene || byId("sequence").hidden || ctrlKey || metaKey || altKey || isComposing) return;
  cameByTab ||= key === "Tab";
  const isTyping = target.matches(TEXT_FIELDS);
  if (isTyping && (key === "Enter" || key === "Escape")) {
    event.preventDefault();
    if (key === "Escape") showPosition();
    return target.blur();
  }
  const action = (target === lanesScroller && cameByTab && LANE_KEYS[key]) || KEYS[key];
  if (!action || isOwnKey(target, key)) return;
  event.preventDefault();
  // What was typed takes effect first. A button would also take the release of the space bar.
  if (isTyping || (key === " " && !cameByTab)) target.blur();
  action(event);
});
