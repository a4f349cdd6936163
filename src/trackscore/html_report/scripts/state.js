// What is being looked at. Every panel changes it through `update`, and redraws from it.

const state = {
  scene: null,
  views: [], // one tracker's, or two side by side
  position: 0,
  selection: null, // see selection.js
  playing: false,
  closeUp: false,
  closeUpZoom: 1,
  area: null, // the bounds that the reader zoomed or panned to
  showsLeftOut: false,
  message: "",
  jumps: 0, // counts the moves that were neither a step nor play
  listings: 0, // counts the changes of table and filter
};
const watchers = [];

function watch(keys, react) {
  watchers.push({ keys, react });
}

function update(changes) {
  const changed = Object.keys(changes).filter((key) => changes[key] !== state[key]);
  Object.assign(state, changes);
  if (!state.scene) return;
  for (const { keys, react } of watchers) if (keys.some((key) => changed.includes(key))) react(changed);
}

// For drawing, which also depends on the theme and on the room there is.
function watchAndRepaint(keys, panel, paint) {
  const repaint = () => state.scene && panel.clientWidth && paint();
  watch(keys, repaint);
  addEventListener("themechange", repaint);
  new ResizeObserver(() => requestAnimationFrame(repaint)).observe(panel);
}

function jumpTo(wanted, selection = state.selection) {
  const { clock } = state.scene;
  const position = clock.nearest(wanted);
  const leftOut = clock.kept && position !== wanted;
  const message = leftOut ? "That frame is not in this file; this is the nearest that is." : "";
  update({ position, selection, message, playing: false, jumps: state.jumps + 1 });
}
