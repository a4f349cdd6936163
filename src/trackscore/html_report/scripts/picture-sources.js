// The reader's own video or images. They are read in the browser, and go nowhere. Each source has:
//   firstName, firstFrame  its first picture, and the frame that this shows; the reader may change the frame
//   picture(frame)  { image, width, height, name }, or null if it has none for the frame
//   doubts()  sentences on what does not fit

const USUAL_FRAME_RATE = 25;
const counted = (count, noun) => `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;
const groundTruthLength = ({ length, lengthIsDeclared }) =>
  `the ground truth ${lengthIsDeclared ? "has" : "needs at least"} ${length.toLocaleString("en")}`;

class VideoSource {
  static async open(file, numbering) {
    const video = element("video", { muted: true, preload: "auto", src: URL.createObjectURL(file) });
    await new Promise((resolve, reject) => Object.assign(video, { onloadeddata: resolve, onerror: reject }));
    if (!video.videoWidth) throw new Error("no picture");
    return new VideoSource(video, file.name, numbering, await timingOf(video, file));
  }

  constructor(video, name, numbering, timing) {
    const assumed = numbering.rate || USUAL_FRAME_RATE;
    const { rate, pictures } = timing ?? { rate: assumed, pictures: Math.round(video.duration * assumed) };
    const placed = placedVideo(numbering, pictures, rate);
    Object.assign(this, { video, name, numbering, timing, placed, firstFrame: placed.firstFrame, rate: placed.rate });
    this.firstName = "The video's first picture";
    this.seconds = pictures / rate;
  }

  async picture(frame) {
    const time = this.timeOf(Number(frame - this.firstFrame));
    if (time === null) return null;
    await seek(this.video, time);
    return { image: this.video, width: this.video.videoWidth, height: this.video.videoHeight, name: this.name };
  }

  // The middle of the frame, since its start may round into the frame before.
  timeOf(offset) {
    const { start = 0, times, rate } = this.timing ?? {};
    const even = (offset + 0.5) / this.rate;
    if (even < 0 || even > this.seconds) return null;
    const countsPictures = times && this.rate === rate;
    const time = start + (countsPictures ? times[offset] + Math.min(1 / rate, (times[offset + 1] ?? Infinity) - times[offset]) / 2 : even);
    // A browser cannot reach the end of a video whose clock starts late.
    return time <= this.video.duration ? time : null;
  }

  doubts() {
    const { name, timing, placed, numbering } = this;
    // A reader who has placed the video knows that it is cut, or made at another rate.
    const isAsPlaced = this.firstFrame === placed.firstFrame && this.rate === placed.rate;
    const length = counted(placed.frames, "frame") + (timing ? "" : ` at ${placed.rate} a second`);
    return [
      isAsPlaced && !placed.fits && `${name} has ${length}, but ${groundTruthLength(numbering)}.`,
      isAsPlaced && !timing && !numbering.rate && `The rate of ${name} is not known; enter it if it is not ${this.rate}.`,
      timing?.isEven === false && `The pictures of ${name} are unevenly spaced, so they may not match. Use an MP4, or images.`,
    ];
  }

  close() {
    URL.revokeObjectURL(this.video.src);
  }
}

class ImageSource {
  // `series` has the files by the numbers in their names, and `strays` are the other images beside them.
  constructor(series, strays, numbering) {
    const [files, frames] = [[...series.values()], framesOfImages(numbering, [...series.keys()])];
    Object.assign(this, { numbering, strays, firstName: files[0].name, firstFrame: frames[0] });
    this.files = new Map(files.map((file, at) => [frames[at] - frames[0], file]));
    this.last = { name: files.at(-1).name, offset: frames.at(-1) - frames[0] };
    this.name = files.length === 1 ? files[0].name : counted(files.length, "image");
  }

  async picture(frame) {
    const file = this.files.get(frame - this.firstFrame);
    if (!file) return null;
    const image = await createImageBitmap(file);
    return { image, width: image.width, height: image.height, name: file.name };
  }

  doubts() {
    const { numbering, last, strays } = this;
    const [lastImage, end] = [this.firstFrame + last.offset, BigInt(numbering.firstFrame) + BigInt(numbering.length)];
    const runsOver = this.firstFrame >= end || (numbering.lengthIsDeclared && lastImage >= end);
    const others = strays.length > 1 ? ` and ${counted(strays.length - 1, "other image")}` : "";
    return [
      runsOver && `${last.name} would be frame ${lastImage}, but the ground truth ends at ${end - 1n}.`,
      strays.length > 0 && `Not used: ${strays[0].name}${others}.`,
    ];
  }

  close() {}
}

const pathOf = (file) => file.webkitRelativePath || file.name;

// The source for one video among some files. Throws an error whose message is for the reader.
// With `onlyIfNamed` it is null unless a file or a folder is named after the video.
async function sourceAmong(files, video, numbering, onlyIfNamed) {
  const visible = files.filter((file) => !file.name.startsWith("."));
  const images = new Map(visible.filter((file) => file.type.startsWith("image/")).map((file) => [pathOf(file), file]));
  const videos = visible.filter((file) => file.type.startsWith("video/"));
  const namedVideos = videos.filter((file) => [file.name, file.name.replace(/\.\w+$/, "")].includes(video));
  const opened = (file) =>
    VideoSource.open(file, numbering).catch(() => {
      throw new Error(`This browser cannot show ${file.name}. Try MP4, WebM or images.`);
    });

  const series = imageSeries([...images.keys()], video, onlyIfNamed || namedVideos.length > 0);
  // One numbered image beside a video is its thumbnail.
  if (series.size > Math.min(videos.length, 1)) return imageSourceOf(series, images, numbering);
  if (namedVideos.length) return opened(namedVideos[0]);
  if (onlyIfNamed) return null;
  if (videos.length === 1 || (files.length === 1 && !images.size)) return opened(videos[0] ?? files[0]);
  if (videos.length) throw new Error(`None of these ${videos.length} videos is named ${video}. Choose one of them.`);
  if (!images.size) throw new Error("These files hold no video and no images.");
  if (new Set([...images.keys()].map(folderOf)).size > 1) {
    throw new Error(`The images lie in several folders, and none is named ${video}. Choose one of them.`);
  }
  throw new Error("An image's name must hold its number, as in 000001.jpg.");
}

const folderOf = (path) => path.slice(0, path.lastIndexOf("/") + 1);

function imageSourceOf(series, images, numbering) {
  const used = new Set(series.values());
  const folder = folderOf(series.values().next().value);
  const strays = [...images].filter(([path]) => !used.has(path) && folderOf(path) === folder).map(([, file]) => file);
  return new ImageSource(new Map([...series].map(([number, path]) => [number, images.get(path)])), strays, numbering);
}
