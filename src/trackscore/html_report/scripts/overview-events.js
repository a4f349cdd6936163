// The list of events behind a cause, a kind of error or a bin. It opens under what was pressed, a page at a time.

const EVENTS_ON_A_PAGE = 10;
const EVENT_HEADS = ["Event", "Sequence", "Frames", "Length"];
const eventList = { all: null, opener: null, note: "", rows: [], page: 0 };

async function openEvents(opener) {
  eventList.all ??= unpack(byId("event-lists").textContent);
  const { title, note, columns } = (await eventList.all)[opener.dataset.events];
  closeEvents();
  const [places, frames, sentences, lengths, links] = columns;
  const rows = links.map((link, at) => ({ link, cells: [sentences[at], places[at], frames[at], String(lengths[at])] }));
  Object.assign(eventList, { opener, note, rows });
  opener.ariaExpanded = "true";

  const panel = byId("events");
  const { tracker, label } = tagsOf(opener.closest("[data-tracker]"));
  const subject = Object.entries({ tracker, label }).filter(([key]) => picked[key].names.length > 1);
  byId("events-title").textContent = [title, ...subject.map(([key, at]) => picked[key].names[at])].join(" · ");
  panel.querySelector("thead").replaceChildren(element("tr", {}, ...EVENT_HEADS.map(eventHeading)));
  showEventPage(0);
  opener.closest(".leads").after(panel);
  panel.hidden = false;
  panel.focus({ preventScroll: true });
  panel.scrollIntoView({ block: "nearest" });
}

function closeEvents() {
  if (eventList.opener) eventList.opener.ariaExpanded = "false";
  eventList.opener = null;
  byId("events").hidden = true;
}

const eventColumnClass = (at) => ["name", "name further", "number", "number"][at];

function eventHeading(title, at) {
  const heading = element("th", { scope: "col", className: eventColumnClass(at) }, title);
  if (title === "Length") heading.setAttribute("aria-sort", "descending");
  makeSortable(heading, (order) => {
    eventList.rows.sort((a, b) => order(a.cells[at], b.cells[at]));
    showEventPage(0);
  });
  return heading;
}

function showEventPage(page) {
  const { rows, note } = eventList;
  const start = page * EVENTS_ON_A_PAGE;
  const shown = rows.slice(start, start + EVENTS_ON_A_PAGE);
  eventList.page = page;
  byId("events").querySelector("tbody").replaceChildren(...shown.map(eventRow));
  byId("events-note").textContent = `Rows ${start + 1}–${start + shown.length}. ${note}`;
  byId("earlier-events").disabled = page === 0;
  byId("later-events").disabled = start + EVENTS_ON_A_PAGE >= rows.length;
}

function eventRow({ link, cells: [sentence, ...others] }) {
  const first = element("th", { scope: "row", className: "name" }, link ? element("a", { href: link }, sentence) : sentence);
  first.dataset.also = others[0];
  return element("tr", {}, first, ...others.map((text, at) => element("td", { className: eventColumnClass(at + 1) }, text)));
}

function dismissEvents() {
  eventList.opener.focus();
  closeEvents();
}

byId("overview").addEventListener("click", ({ target }) => {
  const opener = target.closest("[data-events]");
  if (opener && opener === eventList.opener) closeEvents();
  else if (opener) openEvents(opener);
});
byId("earlier-events").onclick = () => showEventPage(eventList.page - 1);
byId("later-events").onclick = () => showEventPage(eventList.page + 1);
byId("close-events").onclick = dismissEvents;
byId("events").onkeydown = ({ key }) => key === "Escape" && dismissEvents();
addEventListener("pickchange", () => eventList.opener?.checkVisibility() || closeEvents());
