// Which page is open. The address holds the sequence, the trackers and the frame, so it can be passed on.

const ADDRESS_DELAY = 250; // browsers limit how often the address may change
let addressTimer;

async function followAddress() {
  const address = location.hash;
  const asked = new URLSearchParams(address.slice(1));
  const index = asked.get("sequence");
  const isSequence = index !== null && byId(`scene-${index}`) !== null && /^\d+$/.test(index);
  update({ playing: false });
  clearTimeout(addressTimer);
  const scene = isSequence && (state.scene?.index === +index ? state.scene : await loadScene(+index));
  if (address !== location.hash) return;
  if (byId("sequence").hidden === isSequence) scrollTo(0, 0);
  byId("sequence").hidden = !isSequence;
  byId("overview").hidden = isSequence;
  byId("to-overview").ariaCurrent = isSequence ? null : "page";
  byId("to-sequences").ariaCurrent = isSequence ? "page" : null;
  if (!isSequence) return;

  const frame = parseFrame(asked.get("frame"));
  const video = scene.clock.videos[Number(asked.get("video"))] ?? scene.clock.videos[0];
  const position = scene.clock.nearest(frame === null ? video.start : scene.clock.positionOf(frame, video));
  const selection = scene === state.scene ? state.selection : null;
  const camera = scene === state.scene ? {} : openingCamera(scene);
  update({ scene, views: viewsAsked(scene, asked), position, selection, message: "", ...camera });
}

// Unless the address says otherwise, a tracker has another beside it.
function viewsAsked({ views }, asked) {
  const named = (key) => views.find((view) => view && String(view.tracker) === asked.get(key));
  const first = named("tracker") ?? views.find(Boolean);
  const second = asked.has("beside") ? named("beside") : views.find((view) => view && view !== first);
  return second && second !== first ? [first, second] : [first];
}

// Without a position, the address is of the sequence's start.
function addressOf(sequence, tracker, beside, position) {
  const address = `#sequence=${sequence}&tracker=${tracker}&beside=${beside}`;
  if (position === null) return address;
  const { clock } = state.scene;
  return `${address}${clock.joined ? `&video=${clock.videoAt(position).index}` : ""}&frame=${clock.frame(position)}`;
}

function followChoices({ target }) {
  const [sequence, tracker, beside] = ["scene", "tracker", "beside"].map((name) => byId(`${name}-choice`).value);
  const position = target === byId("scene-choice") ? null : state.position;
  // Choosing the tracker that stands beside this one exchanges the two.
  location.hash = addressOf(sequence, tracker, beside === tracker ? state.views[0].tracker : beside, position);
}

watch(["views"], () => {
  const { scene, views } = state;
  byId("scene-choice").value = scene.index;
  byId("tracker-choice").value = views[0].tracker;
  byId("beside-choice").value = views[1]?.tracker ?? "";
  for (const option of byId("tracker-choice").options) option.disabled = !scene.views[option.value];
  for (const option of [...byId("beside-choice").options].slice(1)) {
    option.disabled = !scene.views[option.value] || +option.value === views[0].tracker;
  }
});
watch(["views", "position"], () => {
  const { scene, views, position } = state;
  const address = addressOf(scene.index, views[0].tracker, views[1]?.tracker ?? "", position);
  const before = location.hash;
  byId("to-sequences").href = address;
  clearTimeout(addressTimer);
  addressTimer = setTimeout(() => location.hash === before && history.replaceState(null, "", address), ADDRESS_DELAY);
});

function navigate() {
  followAddress().catch((error) => {
    showText(byId("failure"), `This sequence cannot be shown: the file is damaged, or the browser too old. ${error}`);
    throw error;
  });
}

for (const choice of document.querySelectorAll(".choices select")) choice.onchange = followChoices;
addEventListener("hashchange", navigate);
navigate();
