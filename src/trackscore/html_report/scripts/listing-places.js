// The table and its filter, as a part of the address.

function currentListingPlace() {
  const { table, view } = listing;
  const { kind, by, bin, side, id } = filterOn(table);
  const [list, only] = [view === state.views[0] ? null : view.key, id ? `${side}:${id}` : null];
  return { tab: table.title, list, kind: kind || null, by: by || null, bin: by ? bin : null, only };
}

// After the player has gone to the place. Returns what the file lacks of it, if anything.
function openListingAt(place) {
  const hasFilter = ["tab", "kind", "by", "only"].some((key) => key in place);
  if (!hasFilter && !state.selection) return null;
  const tab = place.tab ?? state.views[0].listings[0].title;
  const [, side = listingFilter.side, id = ""] = place.only?.match(/^(object|track):(.*)$/s) ?? [];
  const isKnownKind = !place.kind || Object.hasOwn(KIND_NAMES, place.kind.split(":")[0]);
  listing.tracker = (state.views.find((view) => view.key === place.list) ?? state.views[0]).tracker;
  listingFilter.kinds.set(tab, (isKnownKind && place.kind) || "");
  Object.assign(listingFilter, { by: place.by ?? "", bin: place.by ? (place.bin ?? "") : "", side, id });
  openTab(tab);
  if (state.selection) followPlayer(true);
  // Without a frame, the address means the selection's row, or the first that passes its filter.
  const row = state.selection ? listing.marked : place.kind || place.by ? listing.rows[0] : null;
  if (!("frame" in place) && listing.leads.has(row)) chooseRow(row);
  if (listing.table.title !== tab) return `table ${quoted(tab)}`;
  return isKnownKind ? null : `kind ${quoted(place.kind)}`;
}
