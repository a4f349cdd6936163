// A sequence's tables, a page at a time. Choosing a row jumps to its frame.

const PAGE_ROWS = 12;
const KIND_NAMES = { switch: "Switches", miss: "Misses", "false-positive": "False positives", fragment: "Fragments" };
const MOST_OBJECTS_OFFERED = 50;
const listing = { title: "Events", view: null, table: null, order: [], rows: [], page: 0 };
const cellsUnder = (title) => listing.table.columns.find((column) => column.title === title)?.cells ?? [];

function showListingTabs() {
  listing.view = state.views[byId("listing-tracker").selectedIndex];
  const titles = listing.view.listings.map((table) => table.title);
  const tab = (title) => element("button", { type: "button", onclick: () => openListing(title) }, title);
  byId("listing-tabs").replaceChildren(...titles.map(tab));
  openListing(titles.includes(listing.title) ? listing.title : titles[0]);
}

function openListing(title) {
  const table = listing.view.listings.find((each) => each.title === title);
  Object.assign(listing, { title, table, order: [...table.position.keys()] });
  for (const tab of byId("listing-tabs").children) tab.setAttribute("aria-pressed", tab.textContent === title);
  byId("listing-caption").textContent = table.caption;

  const kinds = Object.keys(KIND_NAMES).filter((kind) => table.kinds[kind]);
  const options = kinds.map((kind) => new Option(`${KIND_NAMES[kind]} (${table.kinds[kind]})`, kind));
  byId("listing-kind").replaceChildren(new Option("All events", ""), ...options);
  byId("listing-kind").value = title === "Events" && table.kinds.switch && table.position.length > PAGE_ROWS ? "switch" : "";
  byId("listing-kind").hidden = !kinds.length;
  offerObjects(title === "To check" ? cellsUnder("Object") : []);

  const headings = table.columns.map(({ title, numeric, cells }) => {
    const heading = element("th", { scope: "col", className: numeric ? "number" : "" }, title);
    makeSortable(heading, (order) => {
      listing.order.sort((a, b) => order(cells[a], cells[b]));
      filterListing();
    });
    return heading;
  });
  byId("listing").querySelector("thead").replaceChildren(element("tr", {}, ...headings));
  filterListing();
}

// A few animals are quicker chosen than typed.
function offerObjects(cells) {
  const groups = Map.groupBy(cells, (object) => object);
  const offered = groups.size <= MOST_OBJECTS_OFFERED ? [...groups] : [];
  const options = offered.map(([object, rows]) => new Option(`${object} (${rows.length})`, object));
  byId("listing-object").replaceChildren(new Option("All objects", ""), ...options);
  byId("listing-object").hidden = !offered.length;
  byId("listing-filter").hidden = offered.length > 0;
}

function filterListing() {
  const [kind, object] = [byId("listing-kind").value, byId("listing-object").value];
  const id = byId("listing-filter").hidden ? "" : byId("listing-filter").value.trim();
  const [kinds, ids] = [cellsUnder("Kind"), ["Object", "Track", "Was"].map(cellsUnder)];
  const hasId = (row) => (object ? ids[0][row] === object : !id || ids.some((cells) => cells[row] === id));
  listing.rows = listing.order.filter((row) => (!kind || kinds[row] === kind) && hasId(row));
  showListingPage(0);
}

function showListingPage(page) {
  const [start, total] = [page * PAGE_ROWS, listing.rows.length];
  const shown = listing.rows.slice(start, start + PAGE_ROWS);
  listing.page = page;
  byId("listing").querySelector("tbody").replaceChildren(...shown.map(listingRow));
  byId("listing-range").textContent = total ? `Rows ${start + 1}–${start + shown.length} of ${total}` : "None.";
  byId("previous-page").disabled = page === 0;
  byId("next-page").disabled = start + PAGE_ROWS >= total;
  markCurrentRows();
}

function listingRow(row) {
  const cells = listing.table.columns.map(({ cells, numeric }, at) => {
    const content = at ? cells[row] : element("button", { type: "button", title: "Show in the player" }, cells[row]);
    return element("td", { className: numeric ? "number" : "" }, content);
  });
  const onclick = () => {
    jumpTo(listing.table.position[row], selectionOf(cellsUnder("Object")[row], cellsUnder("Track")[row], listing.view));
    byId("screens").scrollIntoView({ block: "nearest" });
  };
  return element("tr", { onclick }, ...cells);
}

function markCurrentRows() {
  [...byId("listing").querySelector("tbody").rows].forEach((line, at) => {
    const row = listing.rows[listing.page * PAGE_ROWS + at];
    const figure = { object: cellsUnder("Object")[row], track: cellsUnder("Track")[row] };
    line.ariaCurrent = listing.table.position[row] === state.position && isSelected(figure, listing.view) ? "true" : null;
  });
}

byId("listing-tracker").onchange = showListingTabs;
byId("listing-kind").onchange = byId("listing-object").onchange = byId("listing-filter").oninput = filterListing;
byId("previous-page").onclick = () => showListingPage(listing.page - 1);
byId("next-page").onclick = () => showListingPage(listing.page + 1);

watch(["views"], () => {
  byId("listing-tracker").replaceChildren(...state.views.map((view) => new Option(view.name)));
  byId("listing-tracker").hidden = state.views.length < 2;
  showListingTabs();
});
watch(["position", "selection"], markCurrentRows);
