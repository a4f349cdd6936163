// A sequence's tables, a page at a time. Choosing a row jumps to its frame.

const ROW_HEIGHT = 26; // as in sequence.css
const listing = {
  tab: "Events", // as chosen; a sequence that lacks it shows its first
  tracker: null, // whose tables, as chosen
  view: null,
  table: null,
  leads: new Map(), // the rows that pass the filter, each with the position that it leads to
  rows: [], // the same, in the order shown
  top: 0, // an index into them that is on the page in view
  marked: null,
  anchor: null,
  bookmark: null,
};
const sortings = new Map(); // by table: { title, descending }
const bookmarks = new Map(); // by scene, tracker and table: the page and the anchor, and the filter that they are for

const tableOf = (view, title) => view.listings.find((table) => table.title === title);
const pageRows = () => Math.max(3, Math.floor(byId("listing").clientHeight / ROW_HEIGHT) - 1);
const firstOnPage = () => listing.top - (listing.top % pageRows());
const turnToRow = (row) => (listing.top = listing.rows.indexOf(row));

// Changes belong to a tracker other than the first, and are offered whichever is in view.
function viewHaving(title) {
  const chosen = state.views.filter((view) => view.tracker === listing.tracker);
  return [...chosen, ...state.views, ...state.scene.views].find((view) => view && tableOf(view, title));
}

function openTab(title) {
  const view = viewHaving((listing.tab = title));
  if (view && !state.views.includes(view)) update({ views: [state.views[0], view] });
  else refreshListing();
}

function refreshListing() {
  if (listing.bookmark) Object.assign(listing.bookmark, { top: listing.top, anchor: listing.anchor });
  const title = state.views.includes(viewHaving(listing.tab)) ? listing.tab : state.views[0].listings[0].title;
  const view = viewHaving(title);
  const table = tableOf(view, title);
  const [filter, sorting] = [filterOn(table), sortings.get(title)];
  const leads = filteredRows(view, table, filter);
  Object.assign(listing, { view, table, leads, rows: sortedRows([...leads.keys()], table, sorting), marked: null });

  const [key, shows] = [`${state.scene.index} ${view.tracker} ${title}`, JSON.stringify([filter, sorting])];
  const bookmark = bookmarks.get(key);
  listing.anchor = bookmark?.anchor ?? null;
  listing.marked = rowAtPlayer();
  listing.top = bookmark?.shows === shows ? bookmark.top : 0;
  bookmarks.set(key, (listing.bookmark = { shows }));

  showListingTabs();
  showFilterControls(view, table);
  showListingHeadings(table, sorting);
  showListingPage();
  update({ listings: state.listings + 1 });
}

function sortedRows(rows, table, sorting) {
  const column = table.columns.find(({ title }) => title === sorting?.title);
  if (!column) return rows;
  const order = cellOrder(column.numeric, sorting.descending);
  return rows.sort((a, b) => order(column.cells[a], column.cells[b]));
}

function showListingTabs() {
  const { view, table } = listing;
  const titles = (viewHaving("Changes") ?? view).listings.map(({ title }) => title);
  const tabs = byId("listing-tabs");
  // The buttons stay, so that the focus does.
  if (titles.join() !== [...tabs.children].map(({ value }) => value).join()) {
    tabs.replaceChildren(...titles.map((title) => element("button", { type: "button", value: title, onclick: () => openTab(title) })));
  }
  for (const tab of tabs.children) {
    tab.ariaPressed = String(tab.value === table.title);
    tab.replaceChildren(tab.value, tab.value === "Changes" ? introducedBadge(viewHaving("Changes")) : "");
  }
  const option = (each) => Object.assign(new Option(each.name, each.tracker), { disabled: !tableOf(each, table.title) });
  byId("listing-tracker").replaceChildren(...state.views.map(option));
  byId("listing-tracker").value = view.tracker;
  byId("listing-tracker").hidden = state.views.length < 2;
  byId("listing-caption").textContent = table.caption;
}

function introducedBadge(view) {
  const count = kindCells(tableOf(view, "Changes")).filter((change) => change === "introduced").length;
  return count ? element("b", { className: "badge", title: `Switches introduced by ${view.name}` }, `+${count}`) : "";
}

function showListingHeadings(table, sorting) {
  const headings = table.columns.map(({ title, heading, numeric }) => {
    const isSorted = sorting?.title === title;
    const onclick = () => {
      sortings.set(table.title, { title, descending: isSorted ? !sorting.descending : numeric });
      keepingFocus(byId("listing"), refreshListing);
    };
    const ariaSort = isSorted ? (sorting.descending ? "descending" : "ascending") : null;
    return element("th", { scope: "col", className: numeric ? "number" : "", ariaSort }, element("button", { type: "button", onclick }, heading ?? title));
  });
  const seen = element("th", { scope: "col", className: "seen" }, "Seen");
  byId("listing").querySelector("thead").replaceChildren(element("tr", {}, ...headings, seen));
}

function showListingPage() {
  const { rows, marked, anchor } = listing;
  const [start, size] = [firstOnPage(), pageRows()];
  const shown = rows.slice(start, start + size);
  keepingFocus(byId("listing"), () => byId("listing").querySelector("tbody").replaceChildren(...shown.map(listingRow)));
  const [at, seen] = [rows.indexOf(marked ?? anchor), seenRows(state.scene).size && rows.filter(isRowSeen).length];
  byId("listing-count").textContent = at >= 0 ? `${at + 1} of ${rows.length}` : counted(rows.length, "row");
  showText(byId("listing-seen"), seen ? `${seen} seen` : "");
  byId("forget-seen").hidden = !seen;
  byId("listing-range").textContent = `Page ${start / size + 1} of ${Math.max(1, Math.ceil(rows.length / size))}`;
  byId("listing-empty").hidden = rows.length > 0 || !listing.table.position.length;
  byId("previous-page").disabled = start === 0;
  byId("next-page").disabled = start + size >= rows.length;
  byId("previous-row").disabled = byId("next-row").disabled = !rows.length;
}

function listingRow(row) {
  const cells = listing.table.columns.map(({ title, cells, numeric }, at) => {
    // As short as its label in the picture, to leave room for the names.
    const text = title === "Kind" && cells[row] === "false-positive" ? "FP" : cells[row];
    const content = at ? text : element("button", { type: "button", title: "Show in the player" }, text);
    return element("td", { className: numeric ? "number" : "", title: cells[row].length > 10 ? cells[row] : "" }, content);
  });
  const onclick = (event) => {
    event.stopPropagation();
    toggleSeen(row);
  };
  const mark = element("input", { type: "checkbox", ariaLabel: "Seen", checked: isRowSeen(row), onclick });
  const properties = { onclick: () => chooseRow(row), ariaCurrent: row === listing.marked ? "true" : null };
  return element("tr", { ...properties, className: row === listing.anchor ? "anchor" : "" }, ...cells, element("td", { className: "seen" }, mark));
}

function turnPage(direction) {
  listing.top = firstOnPage() + direction * pageRows();
  showListingPage();
}

byId("listing-tracker").onchange = ({ target }) => {
  listing.tracker = +target.value;
  refreshListing();
};
byId("previous-page").onclick = () => turnPage(-1);
byId("next-page").onclick = () => turnPage(1);
byId("previous-row").onclick = () => stepRow(-1);
byId("next-row").onclick = () => stepRow(1);
byId("forget-seen").onclick = forgetSeenRows;

// A change of sequence moves the player too, but must not turn the page.
watch(["views", "position", "selection", "jumps", "playing"], (changed) => {
  if (changed.includes("views")) refreshListing();
  else followPlayer(changed.includes("jumps") || changed.includes("selection"), changed.includes("playing"));
});
watchAndRepaint([], byId("listing"), showListingPage);
