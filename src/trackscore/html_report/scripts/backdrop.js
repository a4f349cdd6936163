// The pictures behind the shapes: which source each video has, and its controls.

const backdrops = new Map(); // by the name of the video, which its classes share: { source, refusal, searched }
let chosenFiles = []; // the latest, in which other videos look for their own

function backdropOf(scene, position = state.position) {
  const video = scene.clock.videoAt(position);
  const name = video.name ?? scene.sequence;
  if (!backdrops.has(name)) backdrops.set(name, { name, numbering: video.pictures, source: null, refusal: "", searched: null });
  return backdrops.get(name);
}

// { picture, caption }. No camera's picture lines up with a view from above.
async function pictureAt(scene, position) {
  const { source } = backdropOf(scene, position);
  const frame = scene.clock.frame(position);
  if (!source || scene.extent.fromAbove) return { caption: "" };
  try {
    const picture = await source.picture(frame);
    return { picture, caption: picture ? `Showing ${picture.name}` : `No picture for frame ${frame} in ${source.name}` };
  } catch {
    return { caption: `The picture for frame ${frame} cannot be read` };
  }
}

async function fillBackdrop(backdrop, onlyIfNamed) {
  const files = (backdrop.searched = chosenFiles);
  try {
    const source = await sourceAmong(files, backdrop.name, backdrop.numbering, onlyIfNamed);
    if (backdrop.searched !== files) source?.close();
    else if (source) setSource(backdrop, source);
  } catch (error) {
    backdrop.refusal = error.message;
    showBackdropControls();
  }
}

function setSource(backdrop, source) {
  backdrop.source?.close();
  Object.assign(backdrop, { source, refusal: "" });
  backdropChanged();
}

function backdropChanged() {
  showBackdropControls();
  dispatchEvent(new Event("backdropchange"));
}

let controlledBackdrop;
function showBackdropControls() {
  const { clock, extent } = state.scene;
  const { name, source, refusal } = (controlledBackdrop = backdropOf(state.scene));
  byId("backdrop").hidden = extent.fromAbove;
  byId("backdrop").firstElementChild.textContent = `Your video or images${clock.joined ? ` for ${name}` : ""}`;
  byId("backdrop-placing").hidden = byId("backdrop-remove").disabled = !source;
  byId("first-picture").textContent = source?.firstName;
  byId("first-frame").value = source?.firstFrame ?? "";
  byId("frame-rate").closest("label").hidden = !source?.rate;
  byId("frame-rate").value = source?.rate ? Number(source.rate.toFixed(2)) : "";
  showText(byId("backdrop-doubts"), [refusal, ...(source?.doubts() ?? [])].filter(Boolean).join(" "));
}

for (const input of [byId("backdrop-files"), byId("backdrop-folder")]) {
  input.onchange = () => {
    if (!input.files.length) return;
    chosenFiles = [...input.files];
    input.value = "";
    fillBackdrop(backdropOf(state.scene), false);
  };
}
byId("backdrop-remove").onclick = () => setSource(backdropOf(state.scene), null);
byId("frame-rate").onchange = ({ target }) => {
  if (target.value > 0) backdropOf(state.scene).source.rate = +target.value;
  backdropChanged();
};
byId("first-frame").onchange = ({ target }) => {
  const { source } = backdropOf(state.scene);
  source.firstFrame = parseFrame(target.value) ?? source.firstFrame;
  backdropChanged();
};
watch(["scene"], () => (controlledBackdrop = null));
watch(["scene", "position"], () => {
  const backdrop = backdropOf(state.scene);
  if (backdrop === controlledBackdrop) return;
  showBackdropControls();
  if (!backdrop.source && backdrop.searched !== chosenFiles) fillBackdrop(backdrop, true);
});
