// The timeline: zooming, panning, and jumping to what is clicked.

const errorsCanvas = byId("errors-over-time");
const lanesScroller = byId("lanes");
const lanesCanvas = lanesScroller.querySelector("canvas");
const zoom = { start: 0, span: 1 };
const NARROWEST_SPAN = 10;
const SNAP_PIXELS = 7;

function timeAxis() {
  const width = Math.max(1, lanesScroller.clientWidth - GUTTER);
  const x = (position) => GUTTER + ((position - zoom.start) * width) / zoom.span;
  return { ...zoom, width, x, position: (pixel) => zoom.start + ((pixel - GUTTER) * zoom.span) / width };
}

// The canvas is only as tall as its window, and draws the lanes that are scrolled into it.
function paintTimeline() {
  const strips = state.views.length * STRIP_HEIGHT;
  lanesCanvas.style.height = `${Math.min(lanesScroller.clientHeight, state.scene.lanes.length * laneHeight())}px`;
  const [axis, above, below] = [timeAxis(), freshContext(errorsCanvas), freshContext(lanesCanvas)];
  drawErrors(above.context, axis);
  drawFrameAxis(above.context, axis, strips);
  drawLanes(below.context, axis, lanesScroller.scrollTop, below.height);
  for (const { context, height } of [above, below]) drawBoundaries(context, axis, height);
  placePlayhead();
}

// An element of its own, so that playing does not redraw the lanes.
function placePlayhead() {
  const axis = timeAxis();
  const x = axis.x(state.position + 0.5);
  byId("playhead").hidden = x < GUTTER || x > GUTTER + axis.width;
  byId("playhead").style.left = `${x}px`;
}

function showRange(start, span) {
  Object.assign(zoom, { span, start: clamp(start, 0, state.scene.clock.count - span) });
  byId("zoom-out").disabled = byId("zoom-all").disabled = span === state.scene.clock.count;
}

function zoomBy(factor, around = state.position + 0.5) {
  const { count } = state.scene.clock;
  const span = clamp(zoom.span / factor, Math.min(count, NARROWEST_SPAN), count);
  showRange(around - ((around - zoom.start) * span) / zoom.span, span);
  paintTimeline();
}

// A switch is a point in time, so a click near one means it.
function pointedAt({ target, offsetX, offsetY }) {
  const axis = timeAxis();
  let position = clamp(Math.floor(axis.position(offsetX)), 0, state.scene.clock.count - 1);
  const y = offsetY + lanesScroller.scrollTop;
  const lane = target === lanesCanvas ? Math.floor(y / laneHeight()) : -1;
  const object = state.scene.lanes[lane];
  if (offsetX < GUTTER) position = state.position;
  const band = object === undefined ? offsetY / STRIP_HEIGHT : ((y % laneHeight()) - LANE_GAP / 2) / BAND_HEIGHT;
  const view = state.views[clamp(Math.floor(band), 0, state.views.length - 1)];
  const distance = (each) => Math.abs(axis.x(each.position + (object === undefined ? 0.5 : 0)) - offsetX);
  const near = view.switches.filter((each) => (object ?? each.object) === each.object && distance(each) <= SNAP_PIXELS);
  return { lane, view, object, position, ...near.sort((a, b) => distance(a) - distance(b))[0] };
}

function describePoint({ lane, view: { runs, errors, name }, object, position }) {
  const { clock } = state.scene;
  const heading = clock.timestamps && clock.kept ? name : `${name}\n${clock.inWords(position)}`;
  if (lane < 0) {
    const bin = Math.floor(position / errors.width);
    if (!HAS_TRUTH) return `${heading}\nTracks ${errors.tracks[bin]}, suspects ${errors.switches[bin]}`;
    return `${heading}\nMisses ${errors.misses[bin]}, false positives ${errors.falsePositives[bin]}, switches ${errors.switches[bin]}`;
  }
  for (let run = lowerBound(runs.lane, lane); HAS_TRUTH && runs.lane[run] === lane; run++) {
    if (position < runs.first[run] || position > runs.last[run]) continue;
    return `${heading}\nObject ${object}: ${runs.track[run] === NOBODY ? "missed" : `track ${runs.names[runs.track[run]]}`}`;
  }
  return object === undefined ? "" : `${WORDS.Object} ${object}`;
}

function stepLane(direction) {
  const { lanes } = state.scene;
  const lane = clamp(lanes.indexOf(state.selection?.object) + direction, 0, lanes.length - 1);
  if (lanes.length) update({ selection: { object: lanes[lane] } });
}

for (const canvas of [errorsCanvas, lanesCanvas]) {
  let drag = null;
  canvas.onpointerdown = (event) => {
    drag = { x: event.clientX, start: zoom.start, moved: false };
    canvas.setPointerCapture(event.pointerId);
  };
  canvas.onpointermove = (event) => {
    if (!drag || !event.buttons) return void (canvas.title = describePoint(pointedAt(event)));
    drag.moved ||= Math.abs(event.clientX - drag.x) > 4;
    if (!drag.moved) return;
    showRange(drag.start - ((event.clientX - drag.x) * zoom.span) / timeAxis().width, zoom.span);
    paintTimeline();
  };
  canvas.onclick = (event) => {
    const { position, object } = pointedAt(event);
    if (!drag?.moved) jumpTo(position, object === undefined ? state.selection : { object });
    drag = null;
  };
  canvas.onwheel = (event) => {
    if (!event.ctrlKey && !event.metaKey) return;
    event.preventDefault();
    zoomBy(Math.exp(-clamp(event.deltaY, -40, 40) / 100), timeAxis().position(event.offsetX));
  };
}
lanesScroller.onscroll = paintTimeline;
byId("zoom-in").onclick = () => zoomBy(2);
byId("zoom-out").onclick = () => zoomBy(0.5);
byId("zoom-all").onclick = () => zoomBy(0);

watch(["scene"], () => {
  showRange(0, state.scene.clock.count);
  lanesScroller.scrollTop = 0;
  showText(byId("timeline-note"), state.scene.timelineNote);
});
watch(["views"], () => {
  const [first, second] = state.views;
  errorsCanvas.style.height = `${state.views.length * STRIP_HEIGHT + axisHeight()}px`;
  lanesScroller.firstElementChild.style.height = `${state.scene.lanes.length * laneHeight()}px`;
  const bands = second ? `; ${first.name} above` : "";
  const bins = first.errors.width > 1 ? ` A bar spans ${first.errors.width} frames.` : "";
  byId("lanes-order").textContent = byId("lanes-order").title = `${HAS_TRUTH ? "Objects, worst" : "Tracks, most suspect"} first${bands}.${bins}`;
});
watch(["position"], () => {
  const outside = state.position < zoom.start || state.position + 1 > zoom.start + zoom.span;
  if (!outside) return placePlayhead();
  showRange(state.position - zoom.span / 2, zoom.span);
  paintTimeline();
});
watch(["views", "selection"], () => {
  const top = state.scene.lanes.indexOf(state.selection?.object) * laneHeight();
  const { scrollTop, clientHeight } = lanesScroller;
  if (top >= 0) lanesScroller.scrollTop = clamp(scrollTop, top + laneHeight() - clientHeight, top);
});
watchAndRepaint(["views", "selection"], lanesScroller, paintTimeline);
