// The player: its screens, and stepping and playing through the frames.

const screens = [...document.querySelectorAll(".screen")].map((figure) => new Screen(figure));
const painting = { busy: false, stale: false, closeUp: null };
const FASTEST_PLAY = 240; // a higher frame rate is the unit of timestamps
const CAPTIONS_HEIGHT = 44; // above and below a screen's canvas

// Shapes wait for their picture, so that the two never disagree. Requests made meanwhile become one.
async function paintPlayer() {
  painting.stale = true;
  if (painting.busy) return;
  painting.busy = true;
  try {
    while (painting.stale) {
      painting.stale = false;
      const { scene, views, position } = state;
      const { picture, caption = "" } = backdropOf(scene, position).source ? await pictureAt(scene, position) : {};
      if (views === state.views) {
        paintScreens(scene, views, position, picture);
        byId("backdrop-status").textContent = byId("backdrop-status").title = caption;
      }
      picture?.image.close?.();
    }
  } finally {
    painting.busy = false;
  }
}

function paintScreens(scene, views, position, picture) {
  const { extent, clock } = scene;
  const whole = wholeBounds(extent, clock.videoAt(position).size, picture);
  arrangeScreens(views.length, extent);
  const chosen = selectedFigures(views, position).map(boundsOf);
  if (!isFollowing()) painting.closeUp = null;
  else if (chosen.length) painting.closeUp = closeUpOn(boundsAround(chosen), whole, scene);
  // A selected shape may lie outside the image, or be one of the strays that the extent leaves out.
  const area = painting.closeUp ?? state.area ?? boundsAround([whole, ...chosen.filter((box) => !holdsCentre(whole, box))]);
  views.forEach((_, at) => screens[at].draw(position, area, whole, picture));
  byId("screens").dataset.frame = clock.frame(position);
}

// Two screens stand side by side or one above the other, whichever shows them larger.
function arrangeScreens(count, { rectangle: [, , width, height] }) {
  const { clientWidth: across, clientHeight: down, classList, style } = byId("screens");
  const scale = (columns, rows) => Math.min(across / columns / width, (down / rows - CAPTIONS_HEIGHT) / height);
  classList.toggle("stacked", count > 1 && scale(1, 2) > scale(2, 1));
  style.setProperty("--aspect", clamp(width / height, 1.2, 3));
}

// Where the image's size is known a picture is stretched to it, so a smaller copy of the video will do.
function wholeBounds({ rectangle: [left, top, width, height], step, isImage, fromAbove }, videoSize, picture) {
  const size = (!fromAbove && videoSize) || (picture && !isImage && [picture.width, picture.height]);
  const bounds = size ? [-left, -top, size[0] - left, size[1] - top] : [0, 0, width, height];
  return bounds.map((value) => value / step);
}

function stepFrames(steps) {
  update({ position: state.scene.clock.stepped(state.position, steps), message: "", playing: false });
}

function togglePlaying() {
  const atEnd = state.scene.clock.stepped(state.position, 1) === state.position;
  update({ playing: !state.playing, message: "", ...(atEnd && { position: state.scene.clock.nearest(0) }) });
}

let playRequest;
function play(shownAt) {
  playRequest = requestAnimationFrame((now) => {
    const { source, numbering } = backdropOf(state.scene);
    const rate = source?.rate ?? numbering.rate;
    const interval = 1000 / (rate && rate <= FASTEST_PLAY ? rate : USUAL_FRAME_RATE) / byId("speed").value;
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

function goToTypedFrame() {
  const { clock } = state.scene;
  const frame = parseFrame(byId("frame").value);
  if (frame !== null) {
    jumpTo(clock.positionOf(frame, clock.videoAt(state.position)));
    if (clock.frame(state.position) !== frame) update({ message: `Frame ${frame} is not in this file; this is the nearest that is.` });
  }
  showPosition();
}

const toggleLeftOut = () => update({ showsLeftOut: !state.showsLeftOut });

watch(["scene"], () => {
  const { clock, reach, extent, ignoresHeight } = state.scene;
  byId("video-choice").replaceChildren();
  for (const { name } of clock.videos) byId("video-choice").add(new Option(name));
  byId("video-choice").hidden = !clock.joined;
  byId("reach-key").hidden = !reach;
  byId("reach-key").lastChild.textContent = extent.fromAbove && !ignoresHeight ? "Match radius; height counts too" : "Match radius";
});
watch(["scene", "selection"], () => (painting.closeUp = null));
watch(["views"], () => {
  const { scene, views } = state;
  screens.forEach((screen, at) => screen.show(views[at]));
  byId("panels").classList.toggle("side-by-side", views.length > 1);
  byId("scrubber").max = scene.clock.count - 1;
  byId("previous-switch").disabled = byId("next-switch").disabled = !views.some((view) => view.switches.length);
  const hasLeftOut = ({ leftOut }) => leftOut.layers.length || leftOut.omitted.length;
  byId("left-out-key").hidden = !scene.regions.length && !views.some(hasLeftOut);
  showText(byId("player-note"), scene.playerNote);
});
watch(["views", "position"], showPosition);
watch(["message"], () => (byId("player-status").textContent = byId("player-status").title = state.message));
watch(["playing"], () => {
  byId("play").textContent = state.playing ? "Pause" : "Play";
  cancelAnimationFrame(playRequest);
  if (state.playing) play(performance.now());
});
watch(["views", "closeUp", "area", "showsLeftOut"], () => {
  byId("whole").hidden = !state.area;
  byId("close-up").setAttribute("aria-pressed", state.closeUp);
  byId("show-left-out").checked = state.showsLeftOut;
});
watch(["jumps"], () => panToShow(selectedFigures(state.views, state.position).map(boundsOf)));
watchAndRepaint(["views", "position", "selection", "closeUp", "closeUpZoom", "area", "showsLeftOut"], byId("screens"), paintPlayer);
addEventListener("backdropchange", paintPlayer);

byId("play").onclick = togglePlaying;
byId("previous-frame").onclick = () => stepFrames(-1);
byId("next-frame").onclick = () => stepFrames(1);
byId("close-up").onclick = () => update({ closeUp: !state.closeUp });
byId("whole").onclick = showWhole;
byId("show-left-out").onchange = toggleLeftOut;
byId("video-choice").onchange = ({ target }) => {
  const { clock } = state.scene;
  const { start, end } = clock.videos[target.selectedIndex];
  const firstKept = clock.kept?.[lowerBound(clock.kept, start)];
  jumpTo(firstKept < end ? firstKept : start);
  showPosition();
};
byId("scrubber").oninput = ({ target }) => jumpTo(state.scene.clock.nearest(+target.value));
// Play would write over what is being typed.
byId("frame").onfocus = ({ target }) => {
  update({ playing: false });
  target.select();
};
byId("frame").onchange = goToTypedFrame;
