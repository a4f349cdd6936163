// Sorting a table by the heading that is pressed.

const naturalOrder = new Intl.Collator("en", { numeric: true }).compare;

function cellOrder(numeric, descending) {
  const sign = descending ? -1 : 1;
  if (!numeric) return (a, b) => sign * naturalOrder(a, b);
  // A cell without a number is neither the best nor the worst, so it comes last either way.
  const isBlank = (text) => Number.isNaN(parseFloat(text));
  // Timestamps that round to the same float are told apart by their digits.
  return (a, b) => isBlank(a) - isBlank(b) || sign * (parseFloat(a) - parseFloat(b) || naturalOrder(a, b));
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
  heading.replaceChildren(element("button", { type: "button", onclick }, ...heading.childNodes));
}

for (const heading of document.querySelectorAll(".sortable thead th")) {
  const body = heading.closest("table").tBodies[0];
  const text = (row) => row.cells[heading.cellIndex].textContent;
  const isUnscored = (row) => row.classList.contains("unscored");
  makeSortable(heading, (order) => {
    body.append(...[...body.rows].sort((a, b) => isUnscored(a) - isUnscored(b) || order(text(a), text(b))));
  });
}
