// One tracker's picture of one frame. Roles differ in line and label as well as in colour.

// In the order of drawing.
const ROLES = {
  truth: { width: 1, dash: [], label: () => "" },
  match: { width: 1.5, dash: [], label: ({ track }) => track },
  miss: { width: 2, dash: [6, 4], isError: true, label: ({ object }) => `miss ${object}` },
  "false-positive": { width: 2, dash: [2, 3], isError: true, label: ({ track }) => `FP ${track}` },
  switch: { width: 3.5, dash: [], isError: true, label: ({ previous, track }) => `${previous} → ${track}` },
};
const LABEL_HEIGHT = 15;
const LONGEST_LABEL = 150;
const SMALLEST_SEEN = 9; // pixels; a smaller shape gets a ring around it
const CLICK_ROOM = 5;
const UNSELECTED_OPACITY = 0.7;

class Screen {
  constructor(figure) {
    this.figure = figure;
    this.canvas = figure.querySelector("canvas");
    steerByPointer(this.canvas, () => this.camera, (event) => this.select(event));
  }

  show(view, { rectangle: [, , width, height] }) {
    this.view = view;
    this.figure.hidden = !view;
    if (!view) return;
    this.canvas.style.aspectRatio = clamp(width / height, 1, showsBoxes(view) ? 3 : 1.7);
    this.figure.querySelector(".tracker").textContent = view.name;
    const scores = Object.entries(view.scores).map(([name, text]) => element("span", {}, `${name} `, element("b", {}, text)));
    this.figure.querySelector(".scores").replaceChildren(...scores);
  }

  // `area` is the bounds to fit in the canvas, and `whole` those of the extent or of the picture.
  draw(figures, area, whole, picture) {
    const { context, width, height } = freshContext(this.canvas);
    const camera = (this.camera = cameraOn(area, width, height));
    this.figures = figures.filter(boundsOf);
    context.fillStyle = colour("stage");
    context.fillRect(0, 0, width, height);
    const [left, top, right, bottom] = camera.bounds(whole);
    context.fillStyle = colour("extent");
    context.fillRect(left, top, right - left, bottom - top);
    if (picture) context.drawImage(picture.image, left, top, right - left, bottom - top);
    else if (!showsBoxes(this.view)) drawGrid(context, camera, state.scene.extent);

    const isChosen = (figure) => isSelected(figure, this.view);
    const anyChosen = this.figures.some(isChosen);
    const roles = Object.keys(ROLES);
    const rank = (figure) => roles.indexOf(figure.role) + roles.length * isChosen(figure);
    const ordered = this.figures.toSorted((a, b) => rank(a) - rank(b));
    const opacity = (figure) => (anyChosen && !isChosen(figure) ? UNSELECTED_OPACITY : 1);
    for (const figure of ordered) drawReach(context, figure, camera, opacity(figure));
    for (const figure of ordered) drawFigure(context, figure, camera, opacity(figure));
    const taken = [];
    const truths = new Map(ordered.filter(isTruth).map((figure) => [figure.object, figure]));
    for (const figure of ordered.toReversed()) {
      // A label would hide nodes, so it keeps clear of the matched truth too. A box loses nothing under one.
      const cleared = [figure, (!showsBoxes(this.view) && truths.get(figure.object)) || figure];
      drawLabel(context, figure, camera, opacity(figure), taken, cleared);
    }

    const errors = this.figure.querySelector(".errors");
    errors.title = errors.textContent = errorsInWords(figures);
  }

  select({ offsetX: x, offsetY: y }) {
    const hits = this.figures
      .map((figure) => ({ figure, box: pixelsOf(figure, this.camera) }))
      .filter(({ box }) => Math.max(box[0] - x, x - box[2], box[1] - y, y - box[3]) <= CLICK_ROOM);
    const size = ({ box }) => Math.round((box[2] - box[0]) * (box[3] - box[1]));
    const distance = ({ box }) => Math.hypot(box[0] + box[2] - 2 * x, box[1] + box[3] - 2 * y);
    const smallest = hits.sort((a, b) => size(a) - size(b) || distance(a) - distance(b))[0]?.figure;
    update({ selection: smallest ? selectionOf(smallest.object, smallest.track, this.view) : null });
  }
}

const selectionOf = (object, track, { tracker }) => (object ? { object } : track ? { track, tracker } : null);

function isSelected(figure, view) {
  const { selection } = state;
  if (!selection) return false;
  if (selection.object) return figure.object === selection.object;
  return view.tracker === selection.tracker && figure.track === selection.track;
}

const showsBoxes = ({ gt }) => gt.shapes?.kind === "boxes";
const isTruth = ({ role }) => role === "truth" || role === "miss";

// A figure's bounds on the canvas, large enough to be seen and clicked.
function pixelsOf(figure, camera) {
  const [left, top, right, bottom] = camera.bounds(boundsOf(figure));
  if (Math.max(right - left, bottom - top) >= SMALLEST_SEEN) return [left, top, right, bottom];
  const [x, y, half] = [(left + right) / 2, (top + bottom) / 2, SMALLEST_SEEN * 0.75];
  return Object.assign([x - half, y - half, x + half, y + half], { enlarged: true });
}

// Under a distance: the centres that were compared, and around the truth's, how near is near enough.
function drawReach(context, figure, camera, opacity) {
  const centre = state.scene.reach && centreOf(figure);
  if (!centre) return;
  const [x, y, radius] = [camera.x(centre[0]), camera.y(centre[1]), state.scene.reach * camera.scale];
  const tint = colour(figure.role);
  context.setLineDash(ROLES[figure.role].dash);
  Object.assign(context, { strokeStyle: tint, fillStyle: tint, lineWidth: 1, globalAlpha: opacity * 0.55 });
  if (isTruth(figure)) {
    const circle = addCircle(new Path2D(), x, y, radius);
    context.stroke(circle);
    context.globalAlpha = opacity * 0.06;
    context.fill(circle);
  }
  context.setLineDash([]);
  context.globalAlpha = opacity;
  if (figure.centres && radius > 12) context.stroke(new Path2D(`M${x - 4} ${y - 4}l8 8m0 -8l-8 8`));
}

function drawFigure(context, figure, camera, opacity) {
  const { width, dash, isError } = ROLES[figure.role];
  const { lines, dots } = pathsOf(figure, camera, isTruth(figure));
  const pixels = pixelsOf(figure, camera);
  const [left, top, right, bottom] = pixels;
  const isPoint = figure.shapes.kind === "points";
  if (pixels.enlarged && (isError || !isPoint)) addCircle(lines, (left + right) / 2, (top + bottom) / 2, (right - left) / 2);
  // A switch's usual line would blot out a small skeleton.
  const lineWidth = figure.shapes.kind === "boxes" ? width : Math.min(width, Math.max(2, (right - left + bottom - top) / 60));
  Object.assign(context, { fillStyle: colour(figure.role), globalAlpha: opacity * 0.16, lineJoin: "round" });
  if (isError) context.fill(lines, "evenodd");
  // A dark edge keeps the line visible on any picture.
  context.setLineDash([]);
  Object.assign(context, { globalAlpha: opacity * 0.55, strokeStyle: colour("stage"), lineWidth: lineWidth + 2 });
  context.stroke(lines);
  context.lineWidth = 1.5;
  context.stroke(dots);
  context.setLineDash(dash);
  Object.assign(context, { globalAlpha: opacity, strokeStyle: colour(figure.role), lineWidth });
  context.stroke(lines);
  context.fill(dots);
}

// Never over a label that matters more. An error's label may go below its shape instead.
function drawLabel(context, figure, camera, opacity, taken, cleared) {
  const { label, isError } = ROLES[figure.role];
  const [own, other] = cleared.map((each) => pixelsOf(each, camera));
  const gap = figure.shapes.kind === "poses" ? 4 : 0;
  const [left, right] = [own[0], own[2]];
  const [top, bottom] = [Math.min(own[1], other[1]) - gap, Math.max(own[3], other[3]) + gap];
  if (!label(figure) || right < 0 || bottom < 0 || left > camera.width || top > camera.height) return;
  const text = shortened(context, label(figure), LONGEST_LABEL);
  const width = context.measureText(text).width + 6;
  const x = clamp(left - 1, 0, camera.width - width);
  const isFree = (y) => !taken.some((it) => x < it.x + it.width && it.x < x + width && Math.abs(y - it.y) < LABEL_HEIGHT);
  const places = isError ? [top - LABEL_HEIGHT, bottom + 1] : [top - LABEL_HEIGHT];
  const y = places.map((place) => clamp(place, 0, camera.height - LABEL_HEIGHT)).find(isFree);
  if (y === undefined) return;
  taken.push({ x, y, width });
  context.globalAlpha = Math.max(opacity, 0.9);
  context.fillStyle = colour(isError ? figure.role : "stage");
  context.fillRect(x, y, width, LABEL_HEIGHT - 1);
  context.fillStyle = colour(isError ? "stage" : figure.role);
  context.fillText(text, x + 3, y + LABEL_HEIGHT / 2);
}

function errorsInWords(figures) {
  const having = (role) => figures.filter((figure) => figure.role === role);
  const switches = having("switch").map((each) => `Switch: object ${each.object} from track ${each.previous} to ${each.track}.`);
  const named = (lead, role, key) => (having(role).length ? [`${lead} ${having(role).map((each) => each[key]).join(", ")}.`] : []);
  const sentences = [...switches, ...named("Missed:", "miss", "object"), ...named("False:", "false-positive", "track")];
  return sentences.join(" ") || (figures.length ? "No errors in this frame." : "Nothing in this frame.");
}
