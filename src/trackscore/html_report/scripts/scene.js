// One class of one sequence, unpacked and indexed for look-ups by position.

const NOBODY = -1;
const trackerNames = [...byId("tracker-choice").options].map((option) => option.textContent);

async function loadScene(index) {
  const scene = await unpack(byId(`scene-${index}`).textContent);
  scene.index = index;
  scene.clock = new Clock(scene.clock);
  scene.views.forEach((view, tracker) => {
    if (!view) return;
    view.tracker = tracker;
    view.name = trackerNames[tracker];
    indexByPosition(view.gt);
    indexByPosition(view.pred);
    view.switches = switchesOf(view);
  });
  return scene;
}

function indexByPosition(side) {
  const { position } = side;
  const order = position.map((_, row) => row).sort((a, b) => position[a] - position[b] || a - b);
  const sorted = order.map((row) => position[row]);
  side.rowsAt = (at) => [...order.subarray(lowerBound(sorted, at), lowerBound(sorted, at + 1))];
}

function switchesOf({ gt }) {
  const switches = [];
  gt.previous.forEach((previous, row) => {
    if (previous !== NOBODY) switches.push({ position: gt.position[row], object: gt.names[gt.id[row]] });
  });
  return switches;
}

// Each shape of a frame, with its role: truth, miss, match, switch or false-positive.
function figuresAt({ gt, pred }, position) {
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
