// Which part of the extent the screens show: all of it, the reader's own choice, or a close-up of the selection.

const CLOSE_UP_ROOM = 2.2;
const TINY_SHARE = 1 / 100;
const GRID_PIXELS = 70;
const isFollowing = () => state.closeUp && state.selection;
const showWhole = () => update({ area: null, closeUp: false, closeUpZoom: 1 });

function cameraOn(area, width, height) {
  const [left, top, right, bottom] = area;
  const scale = Math.min(width / (right - left), height / (bottom - top));
  const x = (value) => width / 2 + (value - (left + right) / 2) * scale;
  const y = (value) => height / 2 + (value - (top + bottom) / 2) * scale;
  const point = (at) => [x(at[0]), y(at[1])];
  const bounds = (box) => [x(box[0]), y(box[1]), x(box[2]), y(box[3])];
  const under = (pixelX, pixelY) => [(pixelX - x(0)) / scale, (pixelY - y(0)) / scale];
  return { area, scale, width, height, x, y, point, bounds, under };
}

// Where shapes are specks in the whole, choosing one goes straight to its close-up.
function openingCamera({ extent: { usualSize, rectangle, step } }) {
  const areTiny = usualSize > 0 && usualSize * step < TINY_SHARE * Math.max(rectangle[2], rectangle[3]);
  return { area: null, closeUpZoom: 1, closeUp: state.closeUp || areTiny };
}

// Never nearer than suits a usual shape, so that the scale holds still while nodes come and go.
function closeUpOn([left, top, right, bottom], whole, { extent: { usualSize }, reach }) {
  const context = Math.min((whole[2] - whole[0]) / 30, 1.8 * usualSize || Infinity);
  const size = Math.max(right - left, bottom - top, context, usualSize, 2 * reach);
  const [x, y, half] = [(left + right) / 2, (top + bottom) / 2, (size * CLOSE_UP_ROOM) / 2 / state.closeUpZoom];
  return [x - half, y - half, x + half, y + half];
}

const boundsAround = (boxes) => [0, 1, 2, 3].map((edge) => Math[edge < 2 ? "min" : "max"](...boxes.map((box) => box[edge])));
const centreOfBounds = ([left, top, right, bottom]) => [(left + right) / 2, (top + bottom) / 2];
const holdsCentre = (area, box) => centreOfBounds(box).every((value, axis) => area[axis] <= value && value <= area[axis + 2]);

// Keeps the reader's zoom, as far as these bounds fit in it.
function panToShow(boxes) {
  const { area } = state;
  if (!area || !boxes.length) return;
  const box = boundsAround(boxes);
  if (boundsAround([area, box]).every((edge, at) => edge === area[at])) return;
  const [from, to] = [area, box].map(centreOfBounds);
  update({ area: boundsAround([area.map((edge, at) => edge + to[at % 2] - from[at % 2]), box]) });
}

// Ctrl and the wheel zoom, and a drag pans. A click that was no drag is passed on.
function steerByPointer(canvas, cameraNow, onClick) {
  let drag = null;
  canvas.onpointerdown = (event) => {
    drag = { x: event.clientX, y: event.clientY, camera: cameraNow(), moved: false };
    canvas.setPointerCapture(event.pointerId);
  };
  canvas.onpointermove = (event) => {
    // A finger's drag is left to scroll the page.
    if (!drag || !event.buttons || event.pointerType === "touch") return;
    const moves = [event.clientX - drag.x, event.clientY - drag.y];
    drag.moved ||= Math.hypot(...moves) > 4;
    if (drag.moved) update({ closeUp: false, area: drag.camera.area.map((edge, at) => edge - moves[at % 2] / drag.camera.scale) });
  };
  canvas.onclick = (event) => {
    if (!drag?.moved) onClick(event);
    drag = null;
  };
  canvas.onwheel = (event) => {
    if (!event.ctrlKey && !event.metaKey) return;
    event.preventDefault();
    const camera = cameraNow();
    const factor = Math.exp(-clamp(event.deltaY, -40, 40) / 100);
    if (isFollowing()) return update({ closeUpZoom: clamp(state.closeUpZoom * factor, 1 / 64, 16) });
    const pivot = camera.under(event.offsetX, event.offsetY);
    const area = camera.area.map((edge, at) => pivot[at % 2] + (edge - pivot[at % 2]) / factor);
    const across = Math.max(area[2] - area[0], area[3] - area[1]);
    if (across > 16 && across < 2 ** 31) update({ area });
  };
}

// Lines at round coordinates in the input's own units. They give the scale, and show motion in a close-up.
function drawGrid(context, camera, { rectangle: [left, top], step, fromAbove }) {
  const least = (GRID_PIXELS * step) / camera.scale;
  const every = [1, 2, 5, 10].map((n) => n * 10 ** Math.floor(Math.log10(least))).find((n) => n >= least);
  const [near, far] = [camera.under(0, 0), camera.under(camera.width, camera.height)];
  const lines = (axis, origin, unit) => {
    const [low, high] = [near[axis], far[axis]].map((steps) => (origin + steps * unit) / every).sort((a, b) => a - b);
    const values = Array.from({ length: Math.ceil(high - low) }, (_, n) => (Math.ceil(low) + n) * every);
    return values.map((value) => [Number(value.toPrecision(12)), Math.round(camera["xy"[axis]]((value - origin) / unit))]);
  };
  const [columns, rows] = [lines(0, left, step), lines(1, top, fromAbove ? -step : step)];
  Object.assign(context, { fillStyle: colour("truth"), globalAlpha: 0.08 });
  for (const [, x] of columns) context.fillRect(x, 0, 1, camera.height);
  for (const [, y] of rows) context.fillRect(0, y, camera.width, 1);
  context.globalAlpha = 0.55;
  for (const [value, x] of columns) if (x > 40) context.fillText(value, x + 3, camera.height - 8);
  for (const [value, y] of rows) if (y < camera.height - 10) context.fillText(value, 4, y - 7);
  const view = "From above: x →  y ↑";
  if (fromAbove) context.fillText(view, camera.width - context.measureText(view).width - 6, 11);
  context.globalAlpha = 1;
}
