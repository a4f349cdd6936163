// The page of `check`, which has no ground truth. Its tracks stand where the objects do, and its suspects where the switches do.

// In the table's order, the likeliest first. One that is about a whole frame may have no track.
function suspectsOf({ listings: [table] }) {
  const [tracks, kinds] = ["Object", "Kind"].map((title) => cellsUnder(table, title));
  return tracks.map((track, row) => ({
    position: table.position[row],
    object: track || undefined,
    tracks: [],
    kind: kinds[row],
    reason: table.reasons[row],
  }));
}

// Each track keeps the colour of its lane, so that a swap shows as two colours changing animals.
function trackFiguresAt({ gt, runs, switches }, position) {
  const suspects = switches.filter((each) => each.position === position);
  return gt.rowsAt(position).map((row) => {
    const object = gt.names[gt.id[row]];
    const kind = suspects.find((each) => each.object === object)?.kind;
    const tint = `track-${runs.colours[runs.names.indexOf(object)] ?? 0}`;
    return { role: kind ? "suspect" : "track", shapes: gt.shapes, row, object, kind, tint };
  });
}

// The selected track's come first, since the line may not hold them all.
function suspectsInWords({ switches }, position) {
  const isChosen = ({ object }) => object === state.selection?.object;
  const here = switches.filter((each) => each.position === position).sort((a, b) => isChosen(b) - isChosen(a));
  return here.map(({ reason }) => reason).join(" ") || "No suspect in this frame.";
}
