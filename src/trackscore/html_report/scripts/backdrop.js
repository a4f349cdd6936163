// The reader's own video or images behind the shapes. They are read in the browser, and go nowhere.

const USUAL_FRAME_RATE = 25;
const backdrops = new Map(); // by scene and video: { source, frameRate, firstFrame }

class VideoSource {
  static async open(file) {
    const video = element("video", { muted: true, preload: "auto", src: URL.createObjectURL(file) });
    await new Promise((resolve, reject) => Object.assign(video, { onloadeddata: resolve, onerror: reject }));
    if (!video.videoWidth) throw new Error("no picture");
    return Object.assign(new VideoSource(), { video, name: file.name });
  }

  async picture(offset, frameRate) {
    // The middle of the frame, since its start may round into the frame before.
    const time = (Number(offset) + 0.5) / frameRate;
    if (time < 0 || time > this.video.duration) return null;
    await new Promise((resolve, reject) => {
      Object.assign(this.video, { onseeked: resolve, onerror: reject, currentTime: time });
    });
    return { image: this.video, width: this.video.videoWidth, height: this.video.videoHeight };
  }

  close() {
    URL.revokeObjectURL(this.video.src);
  }
}

class ImageSource {
  // Images go by the last number in their names, so that a missing one shifts nothing; failing that, by order.
  constructor(files) {
    files.sort((a, b) => naturalOrder(a.name, b.name));
    let numbers = files.map((file) => parseFrame(file.name.match(/(\d+)\D*\.\w+$/)?.[1]));
    const numbered = !numbers.includes(null) && new Set(numbers).size === files.length;
    if (!numbered) numbers = files.map((_, at) => BigInt(at));
    const lowest = numbers.reduce((a, b) => (a < b ? a : b));
    this.firstNumber = numbered ? lowest : null;
    this.files = new Map(files.map((file, at) => [numbers[at] - lowest, file]));
    this.name = files.length === 1 ? files[0].name : `${files.length} images`;
  }

  async picture(offset) {
    if (!this.files.has(offset)) return null;
    const image = await createImageBitmap(this.files.get(offset));
    return { image, width: image.width, height: image.height };
  }

  close() {}
}

function backdropOf({ index, frameRate, clock, firstFrame: usual }, position = state.position) {
  const video = clock.videoAt(position);
  const key = `${index} ${video.index}`;
  if (!backdrops.has(key)) {
    const first = clock.joined ? clock.frame(video.start) : clock.first;
    const firstFrame = clock.timestamps || first < usual ? first : BigInt(usual);
    backdrops.set(key, { source: null, frameRate: frameRate || USUAL_FRAME_RATE, firstFrame });
  }
  return backdrops.get(key);
}

async function pictureAt(scene, position) {
  const { source, frameRate, firstFrame } = backdropOf(scene, position);
  const status = byId("backdrop-status");
  if (!source) return null;
  const frame = scene.clock.frame(position);
  try {
    const picture = await source.picture(frame - firstFrame, frameRate);
    showText(status, picture ? `Showing ${source.name}.` : `No picture for frame ${frame} in ${source.name}.`);
    return picture;
  } catch {
    status.textContent = `The picture for frame ${frame} cannot be read.`;
    return null;
  }
}

function changeBackdrop(changes, backdrop = backdropOf(state.scene)) {
  if ("source" in changes) backdrop.source?.close();
  Object.assign(backdrop, changes);
  showBackdropControls();
  dispatchEvent(new Event("backdropchange"));
}

let controlledBackdrop;
function showBackdropControls() {
  const { clock, extent } = state.scene;
  const { source, frameRate, firstFrame } = (controlledBackdrop = backdropOf(state.scene));
  const whose = clock.joined ? ` for ${clock.videoAt(state.position).name}` : "";
  // No camera's picture lines up with a view from above.
  byId("backdrop").firstElementChild.textContent = extent.fromAbove ? "Speed" : `Your video or images${whose}`;
  for (const part of document.querySelectorAll(".of-picture")) part.hidden = extent.fromAbove;
  byId("frame-rate").value = frameRate;
  byId("first-frame").value = firstFrame;
  byId("backdrop-remove").disabled = !source;
  if (!source) byId("backdrop-status").textContent = "Files stay on this computer: nothing is uploaded or saved.";
}

async function chooseBackdrop(files) {
  const images = files.filter((file) => file.type.startsWith("image/") && !file.name.startsWith("."));
  if (images.length) {
    const source = new ImageSource(images);
    // Images named by their timestamps say for themselves where they start.
    const ownStart = state.scene.clock.timestamps && source.firstNumber;
    return changeBackdrop(ownStart ? { source, firstFrame: ownStart } : { source });
  }
  const video = files.find((file) => file.type.startsWith("video/")) ?? files[0];
  // The player may move on to another video while this one opens.
  const backdrop = backdropOf(state.scene);
  try {
    changeBackdrop({ source: await VideoSource.open(video) }, backdrop);
  } catch {
    byId("backdrop-status").textContent = `This browser cannot show ${video.name}. Try MP4, WebM or images.`;
  }
}

for (const input of [byId("backdrop-files"), byId("backdrop-folder")]) {
  input.onchange = () => {
    if (input.files.length) chooseBackdrop([...input.files]);
    input.value = "";
  };
}
byId("backdrop-remove").onclick = () => changeBackdrop({ source: null });
byId("frame-rate").onchange = ({ target }) => changeBackdrop(target.value > 0 ? { frameRate: +target.value } : {});
byId("first-frame").onchange = ({ target }) => {
  changeBackdrop({ firstFrame: parseFrame(target.value) ?? backdropOf(state.scene).firstFrame });
};
watch(["scene", "position"], () => backdropOf(state.scene) !== controlledBackdrop && showBackdropControls());
