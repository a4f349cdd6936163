// Which of some image files are one video's frames. analysis/pictures/series.py has the same rule, and explains it.

const NUMBERED_IMAGE = /^(.*?)([0-9]+)([^0-9]*?)(?:_(?:jpe?g|png)\.rf\.\w+)?\.\w+$/is;

// The paths by number, in rising order. With `onlyIfNamed`, none unless they are named after the video.
function imageSeries(paths, video, onlyIfNamed = false) {
  const series = new Map();
  for (const path of paths.toSorted()) {
    const folders = path.split("/");
    const name = folders.pop();
    const [, before, number, after] = (!name.startsWith(".") && name.match(NUMBERED_IMAGE)) || [];
    if (!number) continue;
    const folder = folders.join("/");
    const key = JSON.stringify([folder, before, after]);
    const isNamed = [...folders, before.replace(/[ _.-]+$/, "")].includes(video);
    if (!series.has(key)) series.set(key, { folder, isNamed, letters: (folder + before + after).length, images: new Map() });
    const { images } = series.get(key);
    if (!images.has(BigInt(number))) images.set(BigInt(number), path);
  }
  const all = [...series.values()];
  const named = all.filter(({ isNamed }) => isNamed);
  if (!named.length && (onlyIfNamed || new Set(all.map(({ folder }) => folder)).size !== 1)) return new Map();
  const [best] = (named.length ? named : all).sort((a, b) => b.images.size - a.images.size || a.letters - b.letters);
  return new Map([...best.images].sort(([a], [b]) => Number(a - b)));
}
