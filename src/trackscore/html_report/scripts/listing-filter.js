// The reader's filter on the tables, and its controls. It outlasts a change of table or of sequence.

const MOST_IDS_OFFERED = 200;
const FEW_ROWS = 12;
const listingFilter = { kinds: new Map(), by: "", bin: "", side: "object", id: "" }; // `kinds` is by table

// Until the reader chooses, a long table of events begins with its switches.
function filterOn(table) {
  const hasMany = table.title === "Events" && table.position.length > FEW_ROWS && kindCells(table).includes("switch");
  const kind = kindCells(table) ? (listingFilter.kinds.get(table.title) ?? (hasMany ? "switch" : "")) : "";
  const { by, bin, side, id } = listingFilter;
  return { kind, by, bin, side, id };
}

function changeFilter({ kind, ...others }) {
  if (kind !== undefined) listingFilter.kinds.set(listing.table.title, kind);
  Object.assign(listingFilter, others);
  refreshListing();
}

function toggleFilterToSelection() {
  const { selection } = state;
  const side = selection?.object ? "object" : "track";
  const isOn = !selection || (listingFilter.side === side && listingFilter.id === selection[side]);
  changeFilter(isOn ? { id: "" } : { side, id: selection[side] });
}

function showFilterControls(view, table) {
  const filter = filterOn(table);
  offerKinds(view, table, filter);
  offerSlices(table, filter);
  const ids = (filter.side === "object" ? view.gt : view.pred).names;
  byId("listing-side").value = filter.side;
  byId("listing-ids").replaceChildren(...(ids.length > MOST_IDS_OFFERED ? [] : ids).map((id) => new Option(id)));
  if (byId("listing-filter").value.trim() !== filter.id) byId("listing-filter").value = filter.id;
}

// Each with the number of rows that it would leave. The chosen one is offered even if that is none.
function offerKinds(view, table, filter) {
  const kinds = kindCells(table);
  byId("listing-kind").hidden = !kinds;
  if (!kinds) return;
  const passing = filteredRows(view, table, { ...filter, kind: "" });
  const counts = new Map(table.kinds.map(({ kind, rows }) => [kind, rows.filter((row) => passing.has(row)).length]));
  for (const row of passing.keys()) counts.set(kinds[row], (counts.get(kinds[row]) ?? 0) + 1);
  const known = Object.keys(KIND_NAMES).flatMap((kind) => [kind, ...table.kinds.map((each) => each.kind).filter((each) => each.startsWith(`${kind}:`))]);
  const offered = [...new Set([...known.filter((kind) => counts.get(kind)), filter.kind])].filter(Boolean);
  const inWords = (kind) => kind.replace(/^[^:]*/, (error) => KIND_NAMES[error]).replace(":", ": ");
  const options = offered.map((kind) => new Option(`${inWords(kind)} (${counts.get(kind) ?? 0})`, kind));
  byId("listing-kind").replaceChildren(new Option(`${table.title === "Changes" ? "All changes" : "All events"} (${passing.size})`, ""), ...options);
  byId("listing-kind").value = filter.kind;
}

function offerSlices(table, { by, bin }) {
  const choice = byId("listing-slice");
  const slices = by && !table.slices.some((each) => each.by === by && each.bin === bin) ? [...table.slices, { by, bin }] : table.slices;
  const option = (each) => new Option(`${each.by}: ${each.bin}`, JSON.stringify([each.by, each.bin]));
  choice.replaceChildren(new Option("Any condition", '["",""]'), ...slices.map(option));
  choice.value = JSON.stringify([by, bin]);
  choice.hidden = !cellsUnder(table, "Kind") || !slices.length;
}

byId("listing-kind").onchange = ({ target }) => changeFilter({ kind: target.value });
byId("listing-slice").onchange = ({ target }) => {
  const [by, bin] = JSON.parse(target.value);
  changeFilter({ by, bin });
};
byId("listing-side").onchange = ({ target }) => changeFilter({ side: target.value });
byId("listing-filter").oninput = ({ target, inputType }) => {
  changeFilter({ id: target.value.trim() });
  // After a choice from the suggestions, the keys are the player's again.
  if (inputType === "insertReplacementText") target.blur();
};
byId("clear-filter").onclick = () => changeFilter({ kind: "", by: "", bin: "", id: "" });
byId("filter-to-selection").onclick = toggleFilterToSelection;
