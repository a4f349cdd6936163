// The keyboard, wherever a focused control has no use of its own for the key.

const KEYS = {
  ArrowLeft: ({ shiftKey }) => stepFrames(shiftKey ? -10 : -1),
  ArrowRight: ({ shiftKey }) => stepFrames(shiftKey ? 10 : 1),
  Home: () => stepFrames(-state.scene.clock.count),
  End: () => stepFrames(state.scene.clock.count),
  n: () => stepSwitch(1),
  p: () => stepSwitch(-1),
  " ": togglePlaying,
  z: () => update({ closeUp: !state.closeUp }),
  w: showWhole,
  "+": () => zoomBy(2),
  "=": () => zoomBy(2),
  "-": () => zoomBy(0.5),
  0: () => zoomBy(0),
  Escape: () => update({ selection: null }),
};
const LANE_KEYS = { ArrowUp: () => stepLane(-1), ArrowDown: () => stepLane(1) };

addEventListener("keydown", (event) => {
  const { target, ctrlKey, metaKey, altKey } = event;
  const key = event.key.length === 1 ? event.key.toLowerCase() : event.key;
  if (!state.scene || byId("sequence").hidden || ctrlKey || metaKey || altKey) return;
  if (target.closest("select, input:not([type=range], [type=file])")) return;
  if (key === " " && target.closest("button, summary, [type=file]")) return;
  const action = KEYS[key] ?? (target === lanesScroller && LANE_KEYS[key]);
  if (!action) return;
  event.preventDefault();
  action(event);
});
