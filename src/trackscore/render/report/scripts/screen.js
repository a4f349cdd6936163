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
const CLOSE_UP_ROOM = 2.2;
const UNSELECTED_OPACITY = 0.7;

class Screen {
  constructor(figure) {
    this.figure = figure;
    this.canvas = figure.querySelector("canvas");
    this.canvas.onclick = (event) => this.select(event);
  }

  show(view, { rectangle: [, , width, height] }) {
    this.view = view;
    this.figure.hidden = !view;
    if (!view) return;
    this.canvas.style.aspectRatio = clamp(width / height, 1, 3);
    this.figure.querySelector(".tracker").textContent = view.name;
    const scores = Object.entries(view.scores).map(([name, text]) => element("span", {}, `${name} `, element("b", {}, text)));
    this.figure.querySelector(".scores").replaceChildren(...scores);
  }

  // `area` is the bounds to fit in the canvas, and `whole` those of the extent or of the picture.
  draw(figures, area, whole, picture) {
    const { context, width, height } = freshContext(this.canvas);
    const camera = (this.camera = cameraOn(area, width, height));
    this.figures = figures.filter((figure) => figure.shapes);
    context.fillStyle = colour("stage");
    context.fillRect(0, 0, width, height);
    const [left, top, right, bottom] = camera.bounds(whole);
    context.fillStyle = colour("extent");
    context.fillRect(left, top, right - left, bottom - top);
    if (picture) context.drawImage(picture.image, left, top, right - left, bottom - top);

    const isChosen = (figure) => isSelected(figure, this.view);
    const anyChosen = this.figures.some(isChosen);
    const roles = Object.keys(ROLES);
    const rank = (figure) => roles.indexOf(figure.role) + roles.length * isChosen(figure);
    const ordered = this.figures.toSorted((a, b) => rank(a) - rank(b));
    const opacity = (figure) => (anyChosen && !isChosen(figure) ? UNSELECTED_OPACITY : 1);
    for (const figure of ordered) drawFigure(context, figure, camera, opacity(figure));
    const taken = [];
    for (const figure of ordered.toReversed()) drawLabel(context, figure, camera, opacity(figure), taken);

    const errors = this.figure.querySelector(".errors");
    errors.title = errors.textContent = errorsInWords(figures);
  }

  select({ offsetX: x, offsetY: y }) {
    const hits = this.figures
      .map((figure) => ({ figure, box: this.camera.bounds(boundsOf(figure)) }))
      .filter(({ box }) => box[0] - 3 <= x && x <= box[2] + 3 && box[1] - 3 <= y && y <= box[3] + 3);
    const size = ({ box }) => (box[2] - box[0]) * (box[3] - box[1]);
    const smallest = hits.sort((a, b) => size(a) - size(b))[0]?.figure;
    update({ selection: smallest ? selectionOf(smallest.object, smallest.track, this.view) : null });
  }
}

const selectionOf = (object, track, { tracker }) => (object ? { object } : { track, tracker });

function isSelected(figure, view) {
  const { selection } = state;
  if (!selection) return false;
  if (selection.object) return figure.object === selection.object;
  return view.tracker === selection.tracker && figure.track === selection.track;
}

function cameraOn([left, top, right, bottom], width, height) {
  const scale = Math.min(width / (right - left), height / (bottom - top));
  const x = (value) => width / 2 + (value - (left + right) / 2) * scale;
  const y = (value) => height / 2 + (value - (top + bottom) / 2) * scale;
  return { scale, width, height, x, y, bounds: (box) => [x(box[0]), y(box[1]), x(box[2]), y(box[3])] };
}

function closeUpOn(figure, whole) {
  const [left, top, right, bottom] = boundsOf(figure);
  const reach = Math.max(right - left, bottom - top, (whole[2] - whole[0]) / 30) * (CLOSE_UP_ROOM / 2);
  const [x, y] = [(left + right) / 2, (top + bottom) / 2];
  return [x - reach, y - reach, x + reach, y + reach];
}

function drawFigure(context, figure, camera, opacity) {
  const { width, dash, isError } = ROLES[figure.role];
  const outline = outlineOf(figure, camera);
  context.fillStyle = colour(figure.role);
  context.globalAlpha = opacity * 0.16;
  if (isError) context.fill(outline);
  // A dark edge keeps the line visible on any picture.
  context.setLineDash([]);
  Object.assign(context, { globalAlpha: opacity * 0.55, strokeStyle: colour("stage"), lineWidth: width + 2 });
  context.stroke(outline);
  context.setLineDash(dash);
  Object.assign(context, { globalAlpha: opacity, strokeStyle: colour(figure.role), lineWidth: width });
  context.stroke(outline);
}

// Never over a label that matters more. An error's label may go below its shape instead.
function drawLabel(context, figure, camera, opacity, taken) {
  const { label, isError } = ROLES[figure.role];
  const [left, top, right, bottom] = camera.bounds(boundsOf(figure));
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
