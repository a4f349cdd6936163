// The overview's charts, of the trackers or the classes that are picked, on axes that fit them.

const CHART_SIDE = 200;
const MOST_SERIES = 30; // six colours and five shapes
const MOST_SERIES_WITH_SEQUENCES = 3; // unless the reader asks for them
const LEAST_VISIBLE_SPREAD = 0.01; // of an axis: curves that lie closer together are drawn as differences
const MARKER_SHAPES = [
  "M-5 0a5 5 0 1 0 10 0a5 5 0 1 0-10 0",
  "M-4.5-4.5h9v9h-9z",
  "M0-6l6 10h-12z",
  "M0-6l6 6-6 6-6-6z",
  "M0 6l6-10h-12z",
];
const chartData = JSON.parse(byId("curves").textContent);
const chartCanvases = [...document.querySelectorAll("svg.chart")];
const chartOptions = { differences: null, sequences: null }; // null until the reader decides

function svgElement(tag, attributes, ...children) {
  const made = document.createElementNS(chartCanvases[0].namespaceURI, tag);
  for (const [key, value] of Object.entries(attributes)) made.setAttribute(key, value);
  made.append(...children);
  return made;
}

// From round number to round number, around the values but within the limits.
function fittedAxis(values, [least, most] = [-Infinity, Infinity]) {
  const [smallest, largest] = [Math.min(...values), Math.max(...values)];
  // A lone value gets a tenth of the scale on either side.
  const margin = (largest - smallest) / 50 || Math.min(most - least, 100) / 10;
  const span = largest - smallest || 2 * margin;
  const power = 10 ** Math.floor(Math.log10(span / 5));
  const step = power * [1, 2, 5, 10].find((factor) => 5.5 * factor * power >= span);
  const first = Math.floor(Math.max(least, smallest - margin) / step);
  const last = Math.ceil(Math.min(most, largest + margin) / step);
  const ticks = Array.from({ length: last - first + 1 }, (_, at) => Number(((first + at) * step).toPrecision(10)));
  const [low, high] = [ticks[0], ticks.at(-1)];
  return { low, high, ticks, at: (value) => (CHART_SIDE * (value - low)) / (high - low) };
}

const chartPoint = (x, y, [across, up]) => `${x.at(across).toFixed(2)},${(CHART_SIDE - y.at(up)).toFixed(2)}`;

function marker(style, place, scale, ...children) {
  const transform = `translate(${place}) scale(${scale})`;
  return svgElement("path", { class: "marker", d: MARKER_SHAPES[style % 5], transform }, ...children);
}

const chartTip = (text) => svgElement("title", {}, text);
const seriesGroup = ({ style }, ...children) => svgElement("g", { class: `series-${style % 6}${style % 12 < 6 ? "" : " dashed"}`, "data-style": style }, ...children);

function drawChart(canvas, title, xTitle, x, y, content) {
  const across = x.ticks.flatMap((tick) => [
    svgElement("path", { class: "grid", d: `M${x.at(tick)} 0v${CHART_SIDE}` }),
    svgElement("text", { class: "x", x: x.at(tick), y: CHART_SIDE + 15 }, tick),
  ]);
  const up = y.ticks.flatMap((tick) => [
    svgElement("path", { class: "grid", d: `M0 ${CHART_SIDE - y.at(tick)}h${CHART_SIDE}` }),
    svgElement("text", { class: "y", x: -6, y: CHART_SIDE - y.at(tick) + 3.5 }, tick),
  ]);
  canvas.previousElementSibling.textContent = title;
  canvas.ariaLabel = `${title}, against ${xTitle}`;
  canvas.replaceChildren(...across, ...up, svgElement("text", { class: "x", x: CHART_SIDE / 2, y: CHART_SIDE + 31 }, xTitle), ...content);
}

function drawCurves(canvas, score, series, asDifferences) {
  const { alphas } = chartData;
  const heights = series.map(({ curves }) => curves[score].map((value, at) => value - (asDifferences ? series[0].curves[score][at] : 0)));
  const [x, y] = [fittedAxis(alphas, [0, 1]), fittedAxis(heights.flat(), asDifferences ? undefined : [0, 100])];
  const groups = series.map((each, number) => {
    const places = alphas.map((alpha, at) => chartPoint(x, y, [alpha, heights[number][at]]));
    const tip = (at) => chartTip(`${each.name}: ${score} ${each.curves[score][at].toFixed(3)} at alpha ${alphas[at]}`);
    const marks = places.map((place, at) => marker(each.style, place, 0.52, tip(at)));
    return seriesGroup(each, svgElement("polyline", { class: "curve", points: places.join(" ") }), ...marks);
  });
  drawChart(canvas, asDifferences ? `Difference in ${score}` : score, "alpha", x, y, groups);
}

function drawBalance(canvas, series, withSequences) {
  const small = series.flatMap((each) => (withSequences ? each.sequences : []).map(({ name, scores }) => ({ ...each, name: `${each.name}, ${name}`, scores })));
  const points = [...small, ...series];
  const [x, y] = ["DetA", "AssA"].map((score) => fittedAxis(points.map(({ scores }) => scores[score]), [0, 100]));
  const marks = points.map((each, at) => {
    const { HOTA, DetA, AssA } = each.scores;
    const tip = chartTip(`${each.name}: HOTA ${HOTA.toFixed(3)}, DetA ${DetA.toFixed(3)}, AssA ${AssA.toFixed(3)}`);
    return seriesGroup(each, marker(each.style, chartPoint(x, y, [DetA, AssA]), at < small.length ? 0.52 : 1.15, tip));
  });
  const [least, most] = [Math.sqrt(x.low * y.low), Math.sqrt(x.high * y.high)];
  const levels = fittedAxis([least, most]).ticks.filter((level) => least < level && level < most);
  drawChart(canvas, "AssA, with HOTA contours", "DetA", x, y, [...levels.flatMap((level) => contour(level, x, y)), ...marks]);
}

// Where the root of DetA x AssA is the level, labelled at its lower end.
function contour(level, x, y) {
  const [from, to] = [Math.max(x.low, level ** 2 / y.high), Math.min(x.high, level ** 2 / y.low)];
  const detections = Array.from({ length: 30 }, (_, at) => from * (to / from) ** (at / 29));
  const places = detections.map((detection) => chartPoint(x, y, [detection, level ** 2 / detection]));
  return [
    svgElement("polyline", { class: "contour", points: places.join(" ") }),
    svgElement("text", { class: "level", x: 3, y: -2, transform: `translate(${places.at(-1)})` }, level),
  ];
}

function lieTogether(series) {
  const spread = (values) => Math.max(...values) - Math.min(...values);
  const curves = series.map((each) => each.curves.HOTA);
  const spreads = chartData.alphas.map((_, at) => spread(curves.map((curve) => curve[at])));
  // The usual room between one curve and the next.
  const room = spreads.reduce((sum, each) => sum + each) / spreads.length / (series.length - 1);
  return room < LEAST_VISIBLE_SPREAD * spread(curves.flat());
}

function chartOption(key, isOffered, byDefault) {
  const box = byId(`chart-${key}`);
  box.parentNode.hidden = !isOffered;
  box.checked = isOffered && (chartOptions[key] ?? byDefault);
  return box.checked;
}

function chartSubject(series, total, asDifferences) {
  const { tracker, label } = picked;
  const sentences = [];
  if (rivalKey() === "label") sentences.push(`${tracker.names[tracker.chosen]}: a curve for each picked class that has objects.`);
  else if (label.names.length > 1) sentences.push(`${label.names[label.chosen]}. Show only one tracker to get a curve for each class.`);
  if (!total) sentences.push("There are no true objects, and so no curves.");
  if (total > series.length) sentences.push(`These are the first ${series.length} of ${total}; pick fewer to see the others.`);
  if (asDifferences) sentences.push(`Each curve is the difference from ${series[0].name}, in points.`);
  return sentences.join(" ");
}

function drawCharts() {
  const key = rivalKey();
  const all = chartData.series.filter((each) => isSideBySide(each));
  // A series keeps its look when others are hidden, as long as there are looks for all.
  const styleOf = (each, at) => (picked[key].names.length <= MOST_SERIES ? each[key] : at);
  const series = all.slice(0, MOST_SERIES).map((each, at) => ({ ...each, name: picked[key].names[each[key]], style: styleOf(each, at) }));
  const asDifferences = chartOption("differences", series.length > 1, series.length > 1 && lieTogether(series));
  const withSequences = chartOption("sequences", series.some((each) => each.sequences.length), series.length <= MOST_SERIES_WITH_SEQUENCES);
  showText(byId("chart-subject"), chartSubject(series, all.length, asDifferences) + (withSequences ? " Small marks in the last chart are sequences." : ""));
  byId("chart-legend").replaceChildren(...series.map(legendEntry));
  const classChoice = byId("charts").querySelector("select");
  offer(classChoice, picked.label.names, picked.label.shown, picked.label.chosen);
  classChoice.hidden ||= key === "label";
  byId("charts").querySelector(".charts").hidden = !series.length;
  if (!series.length) return;
  ["HOTA", "DetA", "AssA"].forEach((score, at) => drawCurves(chartCanvases[at], score, series, asDifferences));
  drawBalance(chartCanvases[3], series, withSequences);
}

function legendEntry(each) {
  const swatch = svgElement("svg", { class: "swatch", viewBox: "-7 -7 14 14", "aria-hidden": true }, seriesGroup(each, marker(each.style, "0,0", 1)));
  const [raise, lower] = [() => highlightSeries(each.style), () => highlightSeries(null)];
  return element("li", { tabIndex: 0, onpointerenter: raise, onfocus: raise, onpointerleave: lower, onblur: lower }, swatch, each.name);
}

function highlightSeries(style) {
  for (const group of byId("charts").querySelectorAll(".chart g")) {
    group.classList.toggle("dimmed", style !== null && Number(group.dataset.style) !== style);
  }
}

for (const key of Object.keys(chartOptions)) {
  byId(`chart-${key}`).onchange = ({ target }) => {
    chartOptions[key] = target.checked;
    drawCharts();
  };
}
addEventListener("pickchange", drawCharts);
