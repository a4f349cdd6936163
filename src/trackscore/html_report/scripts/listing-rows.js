// What a table's rows stand for, and which of them a filter lets through.

const KIND_NAMES = {
  ...{ switch: "Switches", miss: "Misses", "false-positive": "False positives", fragment: "Fragments" },
  ...{ introduced: "Introduced", fixed: "Fixed", "newly-tracked": "Newly tracked", untracked: "Untracked" },
  ...{ join: "Joins", start: "Starts", swap: "Swaps", jump: "Jumps", gap: "Gaps", duplicate: "Duplicates", flicker: "Flickers" },
  ...{ "too-many": "Too many", "too-few": "Too few", continues: "Continues", "fills-in": "Fills in", "part-of": "Part of" },
};

const cellsUnder = (table, title) => table.columns.find((column) => column.title === title)?.cells;
const kindCells = (table) => cellsUnder(table, "Kind") ?? cellsUnder(table, "Change");

// The selection that a row makes. A switch is its object's, whatever its tracks.
function subjectOf(view, table, row) {
  const [object, track] = ["Object", "Track"].map((title) => cellsUnder(table, title)?.[row]);
  return selectionOf(object, (table.subject === "pair" || !object) && track, view);
}

// An event has the same name in every table that lists it.
function rowName(view, table, row) {
  const [object, track] = ["Object", "Track"].map((title) => cellsUnder(table, title)?.[row] ?? "");
  return [view.key, kindCells(table)?.[row] ?? table.title, object, track, table.position[row]].join("\t");
}

// `filter` is { kind, by, bin, side, id }. The result maps each row that passes to the position that it leads to:
// the start of its run, or where the run first has the kind or lies in the bin.
function filteredRows(view, table, { kind, by, bin, side, id }) {
  const groups = [];
  if (kind.includes(":")) groups.push(table.kinds.find((each) => each.kind === kind));
  if (by && kindCells(table) && table.title !== "Changes") groups.push(table.slices.find((each) => each.by === by && each.bin === bin));
  const delays = groups.map((group) => new Map([...(group?.rows ?? [])].map((row, at) => [row, group.delays[at]])));
  const [kinds, hasId] = [kindCells(table), idTest(view, table, side, id)];
  const passing = new Map();
  table.position.forEach((position, row) => {
    if ((kind && kinds?.[row] !== kind.split(":")[0]) || !hasId(row) || !delays.every((each) => each.has(row))) return;
    passing.set(row, position + Math.max(0, ...delays.map((each) => each.get(row))));
  });
  return passing;
}

function idTest({ gt, pred }, table, side, id) {
  const [objects, tracks, previous] = ["Object", "Track", "Was"].map((title) => cellsUnder(table, title));
  if (!id) return () => true;
  if (side === "object") return (row) => objects[row] === id || (!HAS_TRUTH && previous?.[row] === id);
  if (tracks) return (row) => tracks[row] === id || previous?.[row] === id;
  // A table without tracks keeps the objects that the track covers.
  const code = pred.names.indexOf(id);
  const partners = pred.partner.subarray(lowerBound(pred.id, code), lowerBound(pred.id, code + 1));
  const covered = new Set([...new Set(partners)].map((partner) => gt.names[partner]));
  return (row) => covered.has(objects[row]);
}
