// Small helpers for the page. Text only ever enters it as text nodes, so markup in a name stays text.

const byId = (id) => document.getElementById(id);
const clamp = (value, low, high) => Math.max(low, Math.min(high, value));
const CANVAS_FONT = "11px system-ui, sans-serif";

function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

function showText(target, text) {
  // A screen reader would repeat text that is set again.
  if (target.textContent !== text) target.textContent = text;
  target.hidden = !text;
}

// For a part of the page that is made anew: the control at the same place has the focus again.
function keepingFocus(part, remake) {
  const controls = () => [...part.querySelectorAll("button, input")];
  const at = controls().indexOf(document.activeElement);
  remake();
  controls()[at]?.focus({ preventScroll: true });
}

// The first index whose value is not below the one given.
function lowerBound(sorted, value) {
  let [low, high] = [0, sorted.length];
  while (low < high) {
    const middle = (low + high) >>> 1;
    if (sorted[middle] < value) low = middle + 1;
    else high = middle;
  }
  return low;
}

// A cleared context that is sharp on any display, and measured in CSS pixels.
function freshContext(canvas) {
  const { clientWidth: width, clientHeight: height } = canvas;
  canvas.width = Math.round(width * devicePixelRatio);
  canvas.height = Math.round(height * devicePixelRatio);
  const context = canvas.getContext("2d");
  context.scale(devicePixelRatio, devicePixelRatio);
  context.font = CANVAS_FONT;
  context.textBaseline = "middle";
  return { context, width, height };
}

function shortened(context, text, room) {
  if (context.measureText(text).width <= room) return text;
  // The end of a long id is as likely to tell it apart as the start.
  for (let half = Math.min(text.length >> 1, 20); half > 0; half--) {
    const cut = `${text.slice(0, half)}…${text.slice(-half)}`;
    if (context.measureText(cut).width <= room) return cut;
  }
  return "";
}
