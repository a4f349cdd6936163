// Seeking a video to an exact picture, and finding its own frame rate and length, which a browser does not tell.

const TIME_ROUNDING = 0.0015; // seconds; WebM counts in milliseconds
const [PICTURE_WAITS, PICTURE_WAIT] = [50, 10]; // so many times, so many milliseconds
const FARTHEST_TIME = 1e7; // a recording may not know its duration until its end has been sought

// { start, duration } of the picture on show, or null if there is none. Some browsers give no duration.
function pictureOnShow(video) {
  try {
    const picture = new VideoFrame(video);
    const times = { start: picture.timestamp / 1e6, duration: picture.duration / 1e6 };
    picture.close();
    return times;
  } catch {
    return null;
  }
}

// A browser may report a seek as done while it still shows the picture before. A time between two pictures has none
// of its own, so the wait is bounded.
async function seek(video, time) {
  await new Promise((resolve, reject) => Object.assign(video, { onseeked: resolve, onerror: reject, currentTime: time }));
  const covers = ({ start, duration }) => !duration || (start - TIME_ROUNDING <= time && time <= start + duration + TIME_ROUNDING);
  for (let waits = 0; window.VideoFrame && waits < PICTURE_WAITS; waits++) {
    const picture = pictureOnShow(video);
    if (picture && covers(picture)) return picture;
    await new Promise((resolve) => setTimeout(resolve, PICTURE_WAIT));
  }
  return pictureOnShow(video);
}

// { start, rate, pictures }, with each picture's `times` or else whether they seem `isEven`. Null if it cannot be told.
async function timingOf(video, file) {
  const [first, times] = [await seek(video, 0), await pictureTimesOf(file)];
  if (times) return { start: first?.start ?? 0, rate: (times.length - 1) / times.at(-1), pictures: times.length, times };
  if (!first?.duration) return null;
  const { start } = first;
  const last = (await seek(video, Math.min(video.duration, FARTHEST_TIME))).start;
  let [period, isEven] = [first.duration, true];
  const refine = (time, pictures) => {
    isEven &&= Math.abs(time - start - pictures * period) < Math.max(period / 3, TIME_ROUNDING);
    if (time > start) period = (time - start) / pictures;
  };
  // Times are rounded, but each estimate is good enough to count twice as many pictures.
  for (let pictures = 1; start + (pictures + 1) * period < last; pictures *= 2) {
    refine((await seek(video, start + (pictures + 0.5) * period)).start, pictures);
  }
  const steps = Math.round((last - start) / period);
  refine(last, steps);
  return { start, rate: 1 / period, pictures: steps + 1, isEven };
}
