// The rows that the reader has looked at. The browser keeps them, for as long as the scene's content is the same.

const seenByScene = new Map();

function seenRows({ checksum }) {
  if (!seenByScene.has(checksum)) seenByScene.set(checksum, new Set(usingStorage(() => JSON.parse(localStorage.getItem(storageKey(checksum))))));
  return seenByScene.get(checksum);
}

function setSeen(scene, names, isSeen) {
  const seen = seenRows(scene);
  const before = seen.size;
  for (const name of names) seen[isSeen ? "add" : "delete"](name);
  if (seen.size !== before) usingStorage(() => localStorage.setItem(storageKey(scene.checksum), JSON.stringify([...seen])));
}

const storageKey = (checksum) => `trackscore-seen-${checksum}`;

// Where storage is forbidden or full, the marks last until the page is closed.
function usingStorage(use) {
  try {
    return use();
  } catch {
    return null;
  }
}
