// Which trackers and classes the overview shows, and which one of each it explains. Both are known by their numbers.

const WHOLE = 0; // the pooled classes, or the only one
const picked = { tracker: picking("tracker"), label: picking("label") };
const inOverview = (selector) => [...byId("overview").querySelectorAll(selector)];
const tagsOf = ({ dataset }) => ({ tracker: Number(dataset.tracker), label: Number(dataset.label) });
const MOST_EXPLAINED_ON_PAPER = 3;
let rivalChosen = null;

function picking(key) {
  const picker = byId(`pick-${key}`);
  const boxes = [...picker.querySelectorAll("input")];
  const choice = { picker, boxes, names: boxes.map((box) => box.nextElementSibling.textContent), shown: [], chosen: 0 };
  picker.onchange = ({ target }) => {
    // An empty page would help nobody.
    target.checked ||= !boxes.some((box) => box.checked);
    showPicked();
  };
  for (const button of picker.querySelectorAll("button")) {
    button.onclick = () => {
      for (const box of boxes) box.checked = button.value === "" || box.value === button.value;
      showPicked();
    };
  }
  return choice;
}

// What stands side by side: the trackers on the chosen class or, of one tracker, the classes.
const rivalKey = () => (picked.tracker.shown.length > 1 || picked.label.names.length === 1 ? "tracker" : "label");

function isSideBySide({ tracker, label }, chosenLabel = picked.label.chosen) {
  if (!picked.tracker.shown.includes(tracker)) return false;
  return rivalKey() === "tracker" ? label === chosenLabel : picked.label.shown.includes(label);
}

function offer(select, names, numbers, chosen) {
  select.replaceChildren(...numbers.map((at) => new Option(names[at], at, false, at === chosen)));
  select.hidden = names.length < 2;
}

function showPicked() {
  for (const choice of Object.values(picked)) {
    const { picker, boxes, names } = choice;
    choice.shown = [...boxes.keys()].filter((at) => boxes[at].checked);
    if (!choice.shown.includes(choice.chosen)) choice.chosen = choice.shown[0];
    picker.querySelector("summary span").textContent = `: ${choice.shown.length} of ${names.length}`;
  }
  for (const row of inOverview("#scores tbody tr, #sequence-scores tbody tr")) {
    const { tracker, label } = tagsOf(row);
    row.hidden = !picked.tracker.boxes[tracker].checked || !picked.label.boxes[label].checked;
  }
  showExplanations();
  if (byId("comparisons")) showComparison();
  dispatchEvent(new Event("pickchange"));
}

// Paper has no controls, so it gets every tracker that is shown, if they are few.
function showArticle(article, isShown, isChosen) {
  article.hidden = !isShown || (!isChosen && picked.tracker.shown.length > MOST_EXPLAINED_ON_PAPER);
  article.classList.toggle("on-paper", !isChosen);
}

function showExplanations() {
  const { tracker, label } = picked;
  const inFile = inOverview(`#causes .explained[data-tracker="${tracker.chosen}"]`).map((article) => tagsOf(article).label);
  const labels = inFile.filter((each) => label.shown.includes(each));
  const explainedLabel = labels.includes(label.chosen) ? label.chosen : (labels[0] ?? WHOLE);
  showText(byId("unexplained"), labels.length ? "" : "This file explains none of the classes that you picked by itself, so here are all, pooled.");
  for (const select of inOverview(':has(> .explained) [data-chooses="label"]')) {
    offer(select, label.names, labels.length ? labels : [WHOLE], explainedLabel);
  }
  for (const select of inOverview('[data-chooses="tracker"]')) offer(select, tracker.names, tracker.shown, tracker.chosen);
  for (const article of inOverview(".explained")) {
    const tags = tagsOf(article);
    showArticle(article, tags.label === explainedLabel && tracker.shown.includes(tags.tracker), tags.tracker === tracker.chosen);
  }
  const rows = inOverview("#side-by-side tbody tr");
  for (const row of rows) {
    const tags = tagsOf(row);
    row.hidden = !isSideBySide(tags, explainedLabel);
    row.ariaCurrent = tags.tracker === tracker.chosen && tags.label === explainedLabel ? "true" : null;
  }
  if (!rows.length) return;
  byId("side-by-side").dataset.rivals = rivalKey();
  byId("side-by-side").hidden = rows.filter((row) => !row.hidden).length < 2;
}

function showComparison() {
  const articles = inOverview(".comparison");
  const all = articles.map((article) => tagsOf(article).tracker);
  const shown = all.filter((tracker) => picked.tracker.shown.includes(tracker));
  const rivals = shown.length ? shown : all;
  const chosen = [rivalChosen, picked.tracker.chosen, rivals[0]].find((tracker) => rivals.includes(tracker));
  offer(byId("rival-choice"), picked.tracker.names, rivals, chosen);
  byId("rival-choice").hidden = rivals.length < 2;
  articles.forEach((article, at) => showArticle(article, shown.includes(all[at]) || all[at] === chosen, all[at] === chosen));
}

// The page above a control may grow or shrink, and the control must not move away from under the pointer.
function choose(control, choices) {
  const before = control.getBoundingClientRect().top;
  for (const [key, number] of Object.entries(choices)) picked[key].chosen = number;
  showPicked();
  scrollBy(0, control.getBoundingClientRect().top - before);
}

byId("overview").addEventListener("change", ({ target }) => {
  if (target.id === "rival-choice") rivalChosen = Number(target.value);
  else if (target.dataset.chooses === "tracker") rivalChosen = null;
  if (target.matches("select")) choose(target, target.dataset.chooses ? { [target.dataset.chooses]: Number(target.value) } : {});
});
byId("overview").addEventListener("click", ({ target }) => {
  if (target.closest(".explain")) choose(target, tagsOf(target.closest("tr")));
  // The whole of a row follows its link, unless the click ends a selection of text.
  const link = target.closest("tr")?.querySelector(".name a, .words a");
  if (link && !target.closest("a") && getSelection().isCollapsed) link.click();
});
addEventListener("click", ({ target }) => {
  for (const { picker } of Object.values(picked)) picker.open &&= picker.contains(target);
});
addEventListener("keydown", ({ key }) => {
  for (const { picker } of Object.values(picked)) picker.open &&= key !== "Escape";
});
showPicked();
