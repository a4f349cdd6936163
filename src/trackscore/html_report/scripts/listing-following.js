// The table and the player in step: the row that is marked, and the row that the keys go on from.
// `marked` follows every move of the player. `anchor` is where the reader last jumped to, so that playing on
// through later rows does not make the next key skip the rows between.

const nameOfRow = (row) => ((listing.table.rowNames ??= [])[row] ??= rowName(listing.view, listing.table, row));
const isRowSeen = (row) => seenRows(state.scene).has(nameOfRow(row));

function isSubjectSelected(row) {
  const [subject, { selection }] = [subjectOf(listing.view, listing.table, row), state];
  if (!selection || !subject || subject.object !== selection.object) return false;
  return subject.track === undefined || (subject.track === selection.track && subject.tracker === selection.tracker);
}

// Without a selection, the event that began last among those that are under way.
function rowAtPlayer() {
  const { table, rows, anchor, marked, leads } = listing;
  const { position, selection } = state;
  const isUnderWay = (row) => table.position[row] <= position && position <= table.position[row] + table.duration[row];
  const [isEvent, objects] = [table.subject === "event", cellsUnder(table, "Object")];
  const isSelections = (row) => objects[row] === (selection.object ?? "") && isSubjectSelected(row);
  const fits = (row) => (!isEvent || isUnderWay(row)) && (selection ? isSelections(row) : isEvent);
  const kept = [anchor, marked].find((row) => leads.has(row) && fits(row));
  return kept ?? rows.reduce((best, row) => (fits(row) && !(table.position[best] >= table.position[row]) ? row : best), null);
}

function followPlayer(hasJumped, hasPaused) {
  const [before, marked] = [listing.marked, rowAtPlayer()];
  listing.marked = marked;
  if (marked !== null && isSubjectSelected(marked)) {
    if (hasJumped) listing.anchor = marked;
    // A mark that the reader took off stays off, while they step on through that row.
    if (!state.playing && (marked !== before || hasJumped || hasPaused)) setSeen(state.scene, [nameOfRow(marked)], true);
  }
  if (marked !== null && (marked !== before || hasJumped)) turnToRow(marked);
  if (marked !== before || hasJumped || hasPaused) showListingPage();
}

// Where the player lacks the row's frame, it takes another of the row's own that shows the subject.
function chooseRow(row) {
  const { view, table, leads } = listing;
  const subject = subjectOf(view, table, row);
  const last = table.subject === "event" ? table.position[row] + table.duration[row] : Infinity;
  listing.anchor = row;
  turnToRow(row);
  jumpTo((subject && firstShowing(view, subject, leads.get(row), last)) ?? leads.get(row), subject);
}

function stepRow(direction) {
  const { rows, anchor, marked } = listing;
  const [from, reached] = [rows.indexOf(anchor), rows.indexOf(marked)];
  let next = from >= 0 ? from + direction : firstRowFromPlayer(direction);
  // Rows that the reader has stepped into since need no second visit.
  while (from >= 0 && reached >= 0 && direction * (reached - next) >= 0 && isRowSeen(rows[next])) next += direction;
  if (rows[next] !== undefined) chooseRow(rows[next]);
  else update({ message: `There is no ${direction > 0 ? "later" : "earlier"} row.` });
}

// With no row to go on from, the keys begin on the page in view.
function firstRowFromPlayer(direction) {
  const { rows, marked } = listing;
  if (marked === null) return firstOnPage();
  return rows.indexOf(marked) + (isSubjectSelected(marked) ? direction : 0);
}

function stepToUnseenRow() {
  const after = listing.rows.indexOf(listing.anchor) + 1;
  const row = [...listing.rows.slice(after), ...listing.rows.slice(0, after)].find((each) => !isRowSeen(each));
  if (row !== undefined) chooseRow(row);
  else update({ message: "Every row has been seen." });
}

function toggleSeen(row) {
  setSeen(state.scene, [nameOfRow(row)], !isRowSeen(row));
  showListingPage();
}

function toggleSeenOfMarkedRow() {
  const row = listing.marked ?? listing.anchor;
  if (listing.leads.has(row)) toggleSeen(row);
}

function forgetSeenRows() {
  setSeen(state.scene, listing.rows.map(nameOfRow), false);
  showListingPage();
}
