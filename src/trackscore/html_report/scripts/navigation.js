// Which page is open. The address follows the player, so it can be passed on.

const ADDRESS_DELAY = 250; // browsers limit how often the address may change
const leftAt = new Map(); // by scene: the place where the reader last was
let addressTimer;
let addressOfChoice; // set by the sequence's own controls, which leave the table as it is

async function followAddress() {
  const address = location.hash;
  const place = placeAt(address);
  update({ playing: false });
  clearTimeout(addressTimer);
  if (!place) return showOverview();
  const { index, lacking } = sceneAt(place);
  if (lacking) return showOverview(lacking);
  const scene = state.scene?.index === index ? state.scene : await loadScene(index);
  if (address !== location.hash) return;
  const trackers = viewsAt(place, scene);
  if (trackers.lacking) return showOverview(trackers.lacking);

  const moment = momentAt(place, scene, trackers.views);
  const camera = scene === state.scene ? {} : openingCamera(scene);
  if (byId("sequence").hidden) scrollTo(0, 0);
  showPage("sequence");
  update({ scene, views: trackers.views, position: moment.position, selection: moment.selection, message: "", ...camera });
  panToShow(selectedFigures(state.views, state.position).map(boundsOf));
  const lackingTable = address === addressOfChoice ? null : openListingAt(place);
  addressOfChoice = null;
  sayLacking(moment.lacking || lackingTable);
  // The address stays as it was typed, to be corrected.
  if (moment.lacking || lackingTable) clearTimeout(addressTimer);
}

function showOverview(lacking) {
  showPage("overview");
  sayLacking(lacking);
  if (lacking) scrollTo(0, 0);
  else restoreScroll();
}

function showPage(page) {
  const isSequence = page === "sequence";
  document.body.classList.toggle("in-sequence", isSequence);
  byId("sequence").hidden = !isSequence;
  byId("overview").hidden = isSequence;
  byId("to-overview").ariaCurrent = isSequence ? null : "page";
  byId("to-sequences").ariaCurrent = isSequence ? "page" : null;
}

function sayLacking(lacking) {
  showText(byId("failure"), lacking ? `This address is not in the file: it has no ${lacking}.` : "");
}

// The trackers stay as they are, where the other sequence has them.
function chooseScene() {
  const index = byId("scene-choice").selectedIndex;
  const { tracker, beside } = currentPlace();
  const { video, frame, object } = leftAt.get(index) ?? {};
  const ifThere = (key) => (key === "" || trackersOn(index).includes(key) ? key : null);
  goToChoice({ ...placeOfScene(index), tracker: ifThere(tracker), beside: ifThere(beside), video, frame, object });
}

function goToChoice(place) {
  location.hash = addressOf(place);
  addressOfChoice = location.hash;
}

const trackersOn = (index) => sceneOptions[index].dataset.trackers.split(" ").map((at) => trackerOptions[at].value);

function chooseTrackers() {
  const [tracker, beside] = [byId("tracker-choice").value, byId("beside-choice").value];
  if (tracker !== state.views[0].key) listing.tracker = null;
  // Choosing the tracker that stands beside this one exchanges the two.
  const trackers = { tracker, beside: beside === tracker ? state.views[0].key : beside };
  goToChoice({ ...currentPlace(), ...trackers, track: null, of: null });
}

watch(["views"], () => {
  const { scene, views } = state;
  byId("scene-choice").value = scene.index;
  byId("tracker-choice").value = views[0].key;
  byId("beside-choice").value = views[1]?.key ?? "";
  scene.views.forEach((view, tracker) => {
    trackerOptions[tracker].disabled = !view;
    byId("beside-choice").options[tracker + 1].disabled = !view || view === views[0];
  });
});
watch(["views", "position", "selection", "listings"], () => {
  const [place, before] = [currentPlace(), location.hash];
  const address = addressOf(place);
  leftAt.set(state.scene.index, place);
  sayLacking(null);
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

byId("scene-choice").onchange = chooseScene;
byId("tracker-choice").onchange = byId("beside-choice").onchange = chooseTrackers;
addEventListener("hashchange", navigate);
if (!location.hash && document.body.dataset.opening) history.replaceState(null, "", document.body.dataset.opening);
navigate();
