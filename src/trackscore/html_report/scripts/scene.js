// One class of one sequence, unpacked and indexed for look-ups by position.

const NOBODY = -1;
const HAS_TRUTH = document.body.dataset.page !== "check"; // see suspects.js
const WORDS = HAS_TRUTH ? { Object: "Object", object: "object", switch: "switch" } : { Object: "Track", object: "track", switch: "suspect" };
const trackerOptions = [...byId("tracker-choice").options];

async function loadScene(index) {
  const pack = byId(`scene-${index}`).textContent;
  const scene = await unpack(pack);
  scene.index = index;
  scene.sequence = sceneOptions[index].dataset.sequence;
  scene.checksum = checksumOf(`${scene.sequence}\t${sceneOptions[index].dataset.class}\t${pack}`);
  scene.clock = new Clock(scene.clock);
  scene.views.forEach((view, tracker) => {
    if (!view) return;
    view.tracker = tracker;
    view.name = trackerOptions[tracker].textContent;
    view.key = trackerOptions[tracker].value; // in addresses
    for (const side of [view.gt, view.pred, ...view.leftOut.layers]) indexByPosition(side);
    view.switches = HAS_TRUTH ? switchesOf(view) : suspectsOf(view);
  });
  return scene;
}

// FNV-1a.
function checksumOf(text) {
  let hash = 0x811c9dc5;
  for (let at = 0; at < text.length; at++) hash = Math.imul(hash ^ text.charCodeAt(at), 0x01000193);
  return `${text.length}-${hash >>> 0}`;
}

function indexByPosition(side) {
  const { position } = side;
  const order = position.map((_, row) => row).sort((a, b) => position[a] - position[b] || a - b);
  const sorted = order.map((row) => position[row]);
  side.rowsAt = (at) => [...order.subarray(lowerBound(sorted, at), lowerBound(sorted, at + 1))];
}

// A side's rows are in the order of their ids, and then of time.
function positionsOf({ names, id, position }, name) {
  const code = names.indexOf(name);
  return position.subarray(lowerBound(id, code), lowerBound(id, code + 1));
}

// The first position in a range at which all of a selection is drawn; failing that, at which it has a row.
function firstShowing({ gt, pred }, { object, track }, first = 0, last = Infinity) {
  const subjects = [[gt, object], [pred, track]].filter(([, name]) => name !== undefined);
  const rowAt = (position, [side, name]) => side.rowsAt(position).find((row) => side.names[side.id[row]] === name);
  const isThere = (position) => subjects.every((subject) => rowAt(position, subject) !== undefined);
  const isDrawn = (position) => subjects.every((subject) => boundsOf({ shapes: subject[0].shapes, row: rowAt(position, subject) }));
  const positions = positionsOf(...subjects[0]).filter((position) => first <= position && position <= last);
  return positions.find((position) => isThere(position) && isDrawn(position)) ?? positions.find(isThere);
}

function switchesOf({ gt, pred }) {
  const switches = [];
  gt.previous.forEach((previous, row) => {
    if (previous === NOBODY) return;
    const tracks = [pred.names[previous], pred.names[gt.partner[row]]];
    switches.push({ position: gt.position[row], object: gt.names[gt.id[row]], tracks });
  });
  return switches;
}

// Each shape of a frame, with its role: truth, miss, match, switch or false-positive.
function figuresAt(view, position) {
  if (!HAS_TRUTH) return trackFiguresAt(view, position);
  const { gt, pred } = view;
  const previousTrack = new Map();
  const truths = gt.rowsAt(position).map((row) => {
    previousTrack.set(gt.id[row], pred.names[gt.previous[row]]);
    const role = gt.partner[row] === NOBODY ? "miss" : "truth";
    return { role, shapes: gt.shapes, centres: gt.centres, row, object: gt.names[gt.id[row]], track: pred.names[gt.partner[row]] };
  });
  const predictions = pred.rowsAt(position).map((row) => {
    const [object, previous] = [gt.names[pred.partner[row]], previousTrack.get(pred.partner[row])];
    const role = object === undefined ? "false-positive" : previous === undefined ? "match" : "switch";
    return { role, shapes: pred.shapes, centres: pred.centres, row, object, track: pred.names[pred.id[row]], previous };
  });
  return [...truths, ...predictions];
}

// The shapes of a frame that were not scored. Those that last are given at their video's first position.
function leftOutAt({ leftOut }, position, clock) {
  return leftOut.layers.flatMap(({ role, reason, shapes, names, id, lasts, rowsAt }) =>
    rowsAt(lasts ? clock.videoAt(position).start : position).map((row) => ({ role, reason, shapes, row, id: names[id[row]] })),
  );
}
