// Drawing the errors over time, the frame axis and the lanes. `axis` maps positions to pixels.

const GUTTER = 76;
const STRIP_HEIGHT = 40;
const AXIS_HEIGHT = 22;
const VIDEOS_HEIGHT = 18;
const BAND_HEIGHT = 15;
const LANE_GAP = 5;
const laneHeight = () => BAND_HEIGHT * state.views.length + LANE_GAP;

function drawErrors(context, axis) {
  const peak = Math.max(1, ...state.views.map((view) => view.errors.peak));
  state.views.forEach(({ errors, name }, at) => {
    const [top, base] = [at * STRIP_HEIGHT, (at + 1) * STRIP_HEIGHT];
    const unit = (STRIP_HEIGHT - 13) / peak;
    context.fillStyle = colour("faint");
    context.textAlign = "right";
    context.fillText(peak, GUTTER - 8, top + 16);
    context.fillText(HAS_TRUTH ? "errors" : "tracks", GUTTER - 8, base - 7);
    context.textAlign = "left";
    withinPlot(context, axis, () => {
      context.fillStyle = colour("rule");
      context.fillRect(GUTTER, base, axis.width, 1);
      const gap = axis.x(errors.width) - axis.x(0) > 5 ? 1 : 0;
      (errors.tracks ?? errors.misses).forEach((count, bin) => {
        const [left, right] = [bin, bin + 1].map((edge) => Math.round(axis.x(edge * errors.width)));
        const [width, falses] = [Math.max(1, right - left - gap), errors.falsePositives?.[bin] ?? 0];
        context.fillStyle = colour(HAS_TRUTH ? "miss-bar" : "faint");
        context.fillRect(left, base, width, -count * unit);
        context.fillStyle = colour("false-bar");
        context.fillRect(left, base - count * unit, width, -falses * unit);
      });
      errors.switches.forEach((count, bin) => count && drawDiamond(context, axis.x((bin + 0.5) * errors.width), top + 7, 4));
      if (state.views.length > 1) drawTag(context, shortened(context, name, axis.width / 2), top + 20);
    });
  });
}

function drawTag(context, text, y) {
  Object.assign(context, { fillStyle: colour("ink"), strokeStyle: colour("card"), lineWidth: 3 });
  context.strokeText(text, GUTTER + 3, y);
  context.fillText(text, GUTTER + 3, y);
}

const axisHeight = () => AXIS_HEIGHT + (state.scene.clock.joined ? VIDEOS_HEIGHT : 0);

// The videos in view, each with the pixels that it spans.
function videosOn(axis) {
  const { clock } = state.scene;
  const [first, last] = [axis.start, axis.start + axis.span - 1e-6].map((at) => clock.videoAt(Math.floor(at)).index);
  const x = (position) => clamp(axis.x(position), GUTTER, GUTTER + axis.width);
  return clock.videos.slice(first, last + 1).map((video) => ({ ...video, left: x(video.start), right: x(video.end) }));
}

function drawFrameAxis(context, axis, y) {
  const { clock } = state.scene;
  const videos = videosOn(axis).filter(({ left, right }) => right - left > 24);
  Object.assign(context, { fillStyle: colour("faint"), textAlign: "right" });
  context.fillText("frame", GUTTER - 8, y + 13);
  if (clock.joined) context.fillText("video", GUTTER - 8, y + AXIS_HEIGHT + 7);
  context.textAlign = "center";
  for (const video of videos) drawTicks(context, axis, video, y);
  context.fillStyle = colour("ink");
  for (const { name, left, right } of clock.joined ? videos : []) {
    context.fillText(shortened(context, name, right - left - 8), (left + right) / 2, y + AXIS_HEIGHT + 7);
  }
}

function drawTicks(context, axis, { start, end, left, right }, y) {
  const { clock } = state.scene;
  const room = context.measureText(clock.frame(end - 1)).width + 50;
  const least = Math.max(1, (axis.span * room) / axis.width);
  const every = [1, 2, 5, 10].map((n) => n * 10 ** Math.floor(Math.log10(least))).find((n) => n >= least);
  const offset = (clock.timestamps ? 0 : Number(clock.frame(start) % BigInt(every))) - start;
  const [from, to] = [Math.max(start, axis.start), Math.min(end, axis.start + axis.span)];
  for (let at = Math.ceil((from + offset) / every) * every - offset; at < to; at += every) {
    const known = clock.timestamps ? clock.nearest(at) : at;
    const [x, half] = [axis.x(known + 0.5), context.measureText(clock.frame(known)).width / 2 + 3 * clock.joined];
    if (Math.abs(known - at) > every / 10 || known < start || known >= end || 2 * half > right - left) continue;
    context.fillRect(x, y, 1, 4);
    context.fillText(clock.frame(known), clamp(x, left + half, right - half), y + 13);
  }
}

// Of boundaries too close to tell apart only some are drawn, or they would cover the lanes.
function drawBoundaries(context, axis, height) {
  let drawn = -Infinity;
  context.fillStyle = colour("ink");
  for (const { left } of videosOn(axis).slice(1)) {
    if (left - drawn < 6) continue;
    context.fillRect(Math.round(left) - 1, 0, 1, height);
    drawn = left;
  }
}

function drawLanes(context, axis, scrolled, height) {
  const { lanes } = state.scene;
  const last = Math.min(lanes.length - 1, Math.floor((scrolled + height) / laneHeight()));
  for (let lane = Math.floor(scrolled / laneHeight()); lane <= last; lane++) {
    const top = lane * laneHeight() - scrolled;
    const chosen = lanes[lane] === state.selection?.object;
    context.fillStyle = colour(chosen ? "chosen" : "rule");
    if (chosen) context.fillRect(0, top, GUTTER + axis.width, laneHeight());
    else context.fillRect(GUTTER, top + laneHeight() - 0.5, axis.width, 0.5);
    Object.assign(context, { fillStyle: colour(chosen ? "ink" : "faint"), textAlign: "right" });
    context.fillText(shortened(context, lanes[lane], GUTTER - 12), GUTTER - 8, top + laneHeight() / 2);
    context.textAlign = "left";
    withinPlot(context, axis, () => {
      state.views.forEach(({ runs }, at) => drawBand(context, axis, runs, lane, top + LANE_GAP / 2 + at * BAND_HEIGHT));
      const suspects = HAS_TRUTH ? [] : state.views[0].switches.filter(({ object }) => object === lanes[lane]);
      for (const { position } of suspects) drawDiamond(context, axis.x(position), top + laneHeight() / 2, 5.5);
    });
  }
}

function drawBand(context, axis, runs, lane, top) {
  const switches = new Set();
  for (let run = lowerBound(runs.lane, lane); runs.lane[run] === lane; run++) {
    const [start, end, track] = [axis.x(runs.first[run]), axis.x(runs.last[run] + 1), runs.track[run]];
    if (end < GUTTER || start > GUTTER + axis.width) continue;
    const left = Math.max(start, GUTTER);
    const width = Math.max(1, Math.min(end, GUTTER + axis.width) - left);
    if (runs.switched[run]) switches.add(Math.round(start));
    if (track === NOBODY) {
      context.fillStyle = colour("miss-bar");
      context.fillRect(left, top + BAND_HEIGHT / 2 - 2, width, 3);
      continue;
    }
    context.fillStyle = colour(`track-${runs.colours[track]}`);
    context.fillRect(left, top + 0.5, width, BAND_HEIGHT - 1);
    context.fillStyle = colour("on-track");
    if (width > 18) context.fillText(shortened(context, runs.names[track], width - 11), left + 8, top + BAND_HEIGHT / 2 + 0.5);
  }
  for (const x of switches) drawDiamond(context, x, top + BAND_HEIGHT / 2, 5.5);
}

function drawDiamond(context, x, y, radius) {
  const diamond = new Path2D(`M${x} ${y - radius}l${radius} ${radius} ${-radius} ${radius} ${-radius} ${-radius}z`);
  Object.assign(context, { fillStyle: colour("ink"), strokeStyle: colour("card"), lineWidth: 1 });
  context.fill(diamond);
  context.stroke(diamond);
}

function withinPlot(context, axis, draw) {
  context.save();
  context.beginPath();
  context.rect(GUTTER, 0, axis.width, context.canvas.height);
  context.clip();
  draw();
  context.restore();
}
