// The selection: an object, a track of one tracker, or a pair of the two.
// One that is `passing` was made by stepping to a switch, and does not keep the next step on its object.

function selectionOf(object, track, { tracker }) {
  if (!object && !track) return null;
  return { ...(object && { object }), ...(track && { track, tracker }) };
}

function isSelected({ object, track }, view, selection = state.selection) {
  if (!selection) return false;
  const isObject = object !== undefined && object === selection.object;
  return isObject || (track !== undefined && track === selection.track && view.tracker === selection.tracker);
}

function selectionInWords({ object, track }) {
  if (!object) return `Track ${track}`;
  return track ? `Object ${object} and track ${track}` : `${WORDS.Object} ${object}`;
}

// The drawn figures that a close-up follows: an object's truth, or a track's shape, or both of a pair.
function selectedFigures(views, position) {
  const { selection } = state;
  const isSubject = (figure, view) =>
    isTruth(figure) ? figure.object === selection.object : figure.track === selection.track && view.tracker === selection.tracker;
  const subjects = selection ? views.flatMap((view) => figuresAt(view, position).filter((each) => isSubject(each, view))) : [];
  return subjects.filter(boundsOf);
}

// Several switches in one frame are visited in turn.
function stepSwitch(direction, ofAnyObject) {
  const { selection, position, views } = state;
  const held = ofAnyObject || selection?.passing ? null : selection;
  const concerns = ({ object, tracks }, { tracker }) =>
    !held || (held.object ? object === held.object : tracker === held.tracker && tracks.includes(held.track));
  const order = (a, b) => direction * (a.position - b.position || naturalOrder(a.object ?? "", b.object ?? ""));
  const switches = views.flatMap((view) => view.switches.filter((each) => concerns(each, view))).sort(order);
  const here = { position, object: selection?.object };
  const atSwitch = switches.some((each) => each.position === position && each.object === here.object);
  const next = switches.find((each) => (atSwitch ? order(each, here) : direction * (each.position - position)) > 0);
  const none = `no ${direction > 0 ? "later" : "earlier"} ${WORDS.switch}`;
  if (next) jumpTo(next.position, held ?? (next.object ? { object: next.object, passing: true } : null));
  else if (!held) update({ message: `There is ${none}.` });
  else update({ message: `${selectionInWords(held.object ? { object: held.object } : held)} has ${none}. With Shift, the key goes to any ${WORDS.object}'s.` });
}

const holdSelection = () => state.selection?.passing && update({ selection: { object: state.selection.object } });

watch(["scene", "selection"], () => {
  const { selection } = state;
  byId("selection").hidden = byId("close-up").disabled = !selection;
  byId("selection-name").textContent = selection ? selectionInWords(selection) : "";
  byId("hold-selection").hidden = !selection?.passing;
  const whose = selection && !selection.passing ? ` of ${selection.object ? `${WORDS.object} ${selection.object}` : `track ${selection.track}`}` : "";
  byId("previous-switch").title = `Previous ${WORDS.switch}${whose} (P)`;
  byId("next-switch").title = `Next ${WORDS.switch}${whose} (N)`;
});

byId("previous-switch").onclick = ({ shiftKey }) => stepSwitch(-1, shiftKey);
byId("next-switch").onclick = ({ shiftKey }) => stepSwitch(1, shiftKey);
byId("hold-selection").onclick = holdSelection;
byId("clear-selection").onclick = () => update({ selection: null });
