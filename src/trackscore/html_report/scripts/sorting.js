// Sorting a table by the heading that is pressed.

const naturalOrder = new Intl.Collator("en", { numeric: true }).compare;

function cellOrder(numeric, descending) {
  const sign = descending ? -1 : 1;
  const value = (text) => (Number.isNaN(parseFloat(text)) ? -Number.MAX_VALUE : parseFloat(text));
  // Timestamps that round to the same float are told apart by their digits.
  return (a, b) => sign * ((numeric && value(a) - value(b)) || naturalOrder(a, b));
}

// Calls `sort` with the order of two cells' texts. Numbers start from the largest.
function makeSortable(heading, sort) {
  const numeric = heading.classList.contains("number");
  const onclick = () => {
    const current = heading.getAttribute("aria-sort");
    const descending = current ? current === "ascending" : numeric;
    for (const other of heading.parentNode.children) other.removeAttribute("aria-sort");
    heading.setAttribute("aria-sort", descending ? "descending" : "ascending");
    sort(cellOrder(numeric, descending));
  };
  heading.replaceChildren(element("button", { type: "button", onclick }, heading.textContent));
}

for (const heading of document.querySelectorAll(".sortable th")) {
  const body = heading.closest("table").tBodies[0];
  const text = (row) => row.cells[heading.cellIndex].textContent;
  makeSortable(heading, (order) => body.append(...[...body.rows].sort((a, b) => order(text(a), text(b)))));
}
