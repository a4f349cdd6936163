// What a shape can be to the scorer. Roles differ in line and label as well as in colour.
//   label(figure)  in a crowd of numbers
//   fullLabel(figure)  for the selection, and for objects with real names

const LONGEST_REAL_NAME = 20;
const isNumber = (name) => /^-?\d+$/.test(name);
const objectLabel = (object) => (isNumber(object) ? `${WORDS.object} ${object}` : object);

// In the order of drawing.
const ROLES = {
  "ignored-region": { width: 1, dash: [], tint: "truth", isLeftOut: true, fill: 0.18, label: () => "" },
  "unscored-truth": { width: 1, dash: [5, 4], tint: "truth", isLeftOut: true, label: () => "" },
  "unscored-prediction": { width: 1, dash: [5, 4], tint: "match", isLeftOut: true, label: () => "" },
  truth: { width: 1, dash: [], label: () => "" },
  match: {
    width: 1.5,
    dash: [],
    label: ({ track }) => track,
    fullLabel: ({ object, track }) => (object === track && !isNumber(object) ? object : `${objectLabel(object)} · track ${track}`),
  },
  miss: { width: 2, dash: [6, 4], isError: true, fill: 0.16, label: ({ object }) => `miss ${object}` },
  "false-positive": { width: 2, dash: [2, 3], isError: true, fill: 0.16, label: ({ track }) => `FP ${track}` },
  switch: {
    width: 3.5,
    dash: [],
    isError: true,
    fill: 0.16,
    label: ({ previous, track }) => `${previous} → ${track}`,
    fullLabel: ({ object, previous, track }) => `${objectLabel(object)} · track ${previous} → ${track}`,
  },
  track: { width: 1.5, dash: [], label: ({ object }) => object, fullLabel: ({ object }) => objectLabel(object) },
  suspect: { width: 3.5, dash: [], isError: true, fill: 0.16, label: ({ object, kind }) => `${objectLabel(object)} · ${kind}` },
};

const isTruth = ({ role }) => !HAS_TRUTH || ["truth", "miss", "unscored-truth"].includes(role);
const tintOf = ({ role, tint }) => colour(tint ?? ROLES[role].tint ?? role);

// A longer name is a token or a checksum, of which a few letters do.
function labelOf({ role, object, track, previous, kind }, isChosen) {
  const { label, fullLabel = label } = ROLES[role];
  const brief = (name) => (name?.length > LONGEST_REAL_NAME ? `${name.slice(0, 5)}…${name.slice(-5)}` : name);
  const hasRealName = object !== undefined && !isNumber(object) && object.length <= LONGEST_REAL_NAME;
  return (isChosen || hasRealName ? fullLabel : label)({ object: brief(object), track: brief(track), previous: brief(previous), kind });
}

function errorsInWords(figures) {
  const having = (role) => figures.filter((figure) => figure.role === role);
  const switches = having("switch").map((each) => `Switch: object ${each.object} from track ${each.previous} to ${each.track}.`);
  const named = (lead, role, key) => (having(role).length ? [`${lead} ${having(role).map((each) => each[key]).join(", ")}.`] : []);
  const sentences = [...switches, ...named("Missed:", "miss", "object"), ...named("False:", "false-positive", "track")];
  return sentences.join(" ") || (figures.length ? "No errors in this frame." : "Nothing in this frame.");
}

// Why a shape was not scored.
function leftOutInWords({ role, id, reason }) {
  if (role === "ignored-region") return "An ignored region.";
  const subject = `${role === "unscored-truth" ? "Ground truth" : "Prediction"}${id === undefined ? "" : ` ${id}`}`;
  return `${subject} was set aside: ${reason}.`;
}
