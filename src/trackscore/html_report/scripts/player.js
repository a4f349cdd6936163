// The player: its screens, and stepping and playing through the frames.

const screens = [...document.querySelectorAll(".screen")].map((figure) => new Screen(figure));
const painting = { busy: false, stale: false, closeUp: null };
const FASTEST_PLAY = 240; // a higher frame rate is the unit of timestamps

// Shapes wait for their picture, so that the two never disagree. Requests made meanwhile become one.
async function paintPlayer() {
  painting.stale = true;
  if (painting.busy) return;
  painting.busy = true;
  try {
    while (painting.stale) {
      painting.stale = false;
      const { scene, views, position } = state;
      const picture = backdropOf(scene, position).source && (await pictureAt(scene, position));
      if (views === state.views) paintScreens(scene, views, position, picture);
      picture?.image.close?.();
    }
  } finally {
    painting.busy = false;
  }
}

function paintScreens(scene, views, position, picture) {
  const { extent, clock } = scene;
  const whole = wholeBounds(extent, clock.videoAt(position).size, picture);
  const figures = views.map((view) => figuresAt(view, position));
  const chosen = views.flatMap((view, at) => figures[at].filter((each) => isSelected(each, view) && boundsOf(each)));
  if (!isFollowing()) painting.closeUp = null;
  else if (chosen.length) painting.closeUp = closeUpOn(chosen[0], whole, scene);
  views.forEach((_, at) => screens[at].draw(figures[at], painting.closeUp ?? state.area ?? whole, whole, picture));
  byId("screens").dataset.frame = clock.frame(position);
}

// Where the image's size is known a picture is stretched to it, so a smaller copy of the video will do.
function wholeBounds({ rectangle: [left, top, width, height], step, isImage, fromAbove }, videoSize, picture) {
  const size = (!fromAbove && videoSize) || (picture && !isImage && [picture.width, picture.height]);
  const bounds = size ? [-left, -top, size[0] - left, size[1] - top] : [0, 0, width, height];
  return bounds.map((value) => value / step);
}

function stepFrames(steps) {
  jumpTo(state.scene.clock.stepped(state.position, steps));
}

// Several switches in one frame are visited in turn.
function stepSwitch(direction) {
  const order = (a, b) => direction * (a.position - b.position || naturalOrder(a.object, b.object));
  const switches = state.views.flatMap((view) => view.switches).sort(order);
  const here = { position: state.position, object: state.selection?.object };
  const atSwitch = switches.some((each) => each.position === here.position && each.object === here.object);
  const next = switches.find((each) => (atSwitch ? order(each, here) : direction * (each.position - here.position)) > 0);
  if (next) jumpTo(next.position, { object: next.object });
  else update({ message: `There is no ${direction > 0 ? "later" : "earlier"} switch.` });
}

function togglePlaying() {
  const atEnd = state.scene.clock.stepped(state.position, 1) === state.position;
  update({ playing: !state.playing, message: "", ...(atEnd && { position: state.scene.clock.nearest(0) }) });
}

let playRequest;
function play(shownAt) {
  playRequest = requestAnimationFrame((now) => {
    const { frameRate } = backdropOf(state.scene);
    const interval = 1000 / (frameRate > FASTEST_PLAY ? USUAL_FRAME_RATE : frameRate);
    if (painting.busy || now - shownAt < interval) return play(shownAt);
    play(Math.max(shownAt + interval, now - interval));
    const position = state.scene.clock.stepped(state.position, 1);
    update({ position, playing: position !== state.position });
  });
}

function showPosition() {
  const { clock } = state.scene;
  const frame = String(clock.frame(state.position));
  byId("video-choice").selectedIndex = clock.videoAt(state.position).index;
  byId("frame").value = frame;
  byId("frame").style.width = `${frame.length + 2}ch`;
  byId("scrubber").value = state.position;
  byId("scrubber").setAttribute("aria-valuetext", clock.inWords(state.position));
}

watch(["scene"], () => {
  const { clock, reach, extent } = state.scene;
  byId("video-choice").replaceChildren();
  for (const { name } of clock.videos) byId("video-choice").add(new Option(name));
  byId("video-choice").hidden = !clock.joined;
  byId("reach-key").hidden = !reach;
  byId("reach-key").lastChild.textContent = extent.fromAbove ? "Match radius; height counts too" : "Match radius";
  painting.closeUp = null;
});
watch(["views"], () => {
  const { scene, views } = state;
  screens.forEach((screen, at) => screen.show(views[at], scene.extent));
  byId("panels").classList.toggle("side-by-side", views.length > 1);
  byId("scrubber").max = scene.clock.count - 1;
  byId("previous-switch").disabled = byId("next-switch").disabled = !views.some((view) => view.switches.length);
  showText(byId("player-note"), scene.playerNote);
});
watch(["views", "position"], showPosition);
watch(["message"], () => (byId("player-status").textContent = state.message));
watch(["playing"], () => {
  byId("play").textContent = state.playing ? "Pause" : "Play";
  cancelAnimationFrame(playRequest);
  if (state.playing) play(performance.now());
});
watch(["views", "selection", "closeUp", "area"], () => {
  const { selection, closeUp, area } = state;
  byId("whole").hidden = !area;
  byId("selection").hidden = byId("close-up").disabled = !selection;
  byId("close-up").setAttribute("aria-pressed", closeUp);
  byId("selection").firstChild.textContent = selection?.object ? `Object ${selection.object}` : `Track ${selection?.track ?? ""}`;
});
watchAndRepaint(["views", "position", "selection", "closeUp", "closeUpZoom", "area"], byId("screens"), paintPlayer);
addEventListener("backdropchange", paintPlayer);

byId("play").onclick = togglePlaying;
byId("previous-frame").onclick = () => stepFrames(-1);
byId("next-frame").onclick = () => stepFrames(1);
byId("previous-switch").onclick = () => stepSwitch(-1);
byId("next-switch").onclick = () => stepSwitch(1);
byId("close-up").onclick = () => update({ closeUp: !state.closeUp });
byId("whole").onclick = showWhole;
byId("video-choice").onchange = ({ target }) => {
  const { clock } = state.scene;
  const { start, end } = clock.videos[target.selectedIndex];
  const firstKept = clock.kept?.[lowerBound(clock.kept, start)];
  jumpTo(firstKept < end ? firstKept : start);
  showPosition();
};
byId("clear-selection").onclick = () => update({ selection: null });
byId("scrubber").oninput = ({ target }) => jumpTo(state.scene.clock.nearest(+target.value));
byId("frame").onchange = ({ target }) => {
  const frame = parseFrame(target.value);
  const { clock } = state.scene;
  if (frame !== null) jumpTo(clock.positionOf(frame, clock.videoAt(state.position)));
  showPosition();
};
