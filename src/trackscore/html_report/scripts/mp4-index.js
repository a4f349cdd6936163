// When each picture of an MP4 or MOV file begins, from the file's own index (ISO/IEC 14496-12).
// A camera that drops frames leaves gaps in these times, and trackers count pictures, not seconds.

const MOST_PICTURES = 50_000_000;
const fourLetters = (view, at) => String.fromCharCode(...[0, 1, 2, 3].map((n) => view.getUint8(at + n)));

// A box's type, and where its content starts and ends. `room` is what is left of the box around it.
function boxAt(view, at, room) {
  const short = view.getUint32(at);
  const size = short === 1 ? Number(view.getBigUint64(at + 8)) : short || room;
  return { type: fourLetters(view, at + 4), start: at + (short === 1 ? 16 : 8), end: at + Math.max(size, 8) };
}

function boxesIn(view, { start, end }, type) {
  const boxes = [];
  for (let at = start; at + 8 <= end; at = boxes.at(-1).end) boxes.push(boxAt(view, at, end - at));
  return boxes.filter((box) => box.type === type);
}

// Only the index is read, wherever in the file it lies.
async function movieBoxOf(file) {
  const read = async (start, end) => new DataView(await file.slice(start, end).arrayBuffer());
  for (let at = 0; at + 16 <= file.size; ) {
    const { type, start, end } = boxAt(await read(at, at + 16), 0, file.size - at);
    if (type === "moov") return read(at + start, at + end);
    if (!/^[a-z ]{4}$/i.test(type)) break;
    at += end;
  }
  return null;
}

// Seconds since the first picture, in rising order. Null for any other file, and for one in fragments.
async function pictureTimesOf(file) {
  try {
    const view = await movieBoxOf(file);
    return view && timesInMovie(view);
  } catch {
    return null;
  }
}

function timesInMovie(view) {
  const within = (box, path) => path.split("/").reduce((outer, type) => outer && boxesIn(view, outer, type)[0], box);
  const movie = { start: 0, end: view.byteLength };
  const track = boxesIn(view, movie, "trak").find((each) => fourLetters(view, within(each, "mdia/hdlr").start + 8) === "vide");
  if (within(movie, "mvex")) return null;
  const isLong = (box) => view.getUint8(box.start) === 1;
  const header = within(track, "mdia/mdhd");
  const ticksInASecond = view.getUint32(header.start + (isLong(header) ? 20 : 12));
  const entries = (box, size) => Array.from({ length: box ? Math.min(view.getUint32(box.start + 4), (box.end - box.start) / size) : 0 }, (_, n) => box.start + 8 + n * size);
  const runs = (type) => entries(within(track, `mdia/minf/stbl/${type}`), 8).map((at) => [view.getUint32(at), view.getInt32(at + 4)]);

  const [durations, delays] = [runs("stts"), runs("ctts")];
  const count = durations.reduce((sum, [pictures]) => sum + pictures, 0);
  if (count < 2 || count > MOST_PICTURES) return null;
  const ticks = new Float64Array(count);
  let [picture, now] = [0, 0];
  for (const [pictures, duration] of durations) for (let n = 0; n < pictures; n++, now += duration) ticks[picture++] = now;
  picture = 0;
  for (const [pictures, delay] of delays) for (let n = 0; n < pictures && picture < count; n++) ticks[picture++] += delay;

  // A file that was cut without encoding holds pictures before its start, which no decoder hands out.
  const edits = within(track, "edts/elst");
  const editStart = (at) => (isLong(edits) ? Number(view.getBigInt64(at + 8)) : view.getInt32(at + 4));
  const starts = edits ? entries(edits, isLong(edits) ? 20 : 12).map(editStart).filter((start) => start >= 0) : [];
  const shown = ticks.sort().filter((tick) => tick >= (starts[0] ?? -Infinity));
  return starts.length > 1 || !(shown.at(-1) > shown[0]) ? null : shown.map((tick) => (tick - shown[0]) / ticksInASecond);
}
