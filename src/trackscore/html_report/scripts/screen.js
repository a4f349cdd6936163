// One tracker's picture of one frame.

const CLICK_ROOM = 5;
const CROWD = 8; // objects; with more, the selection needs the others dimmed further

class Screen {
  constructor(figure) {
    this.figure = figure;
    this.canvas = figure.querySelector("canvas");
    steerByPointer(this.canvas, () => this.camera, (event) => this.select(event));
  }

  show(view) {
    this.view = view;
    this.figure.hidden = !view;
    if (!view) return;
    this.figure.querySelector(".tracker").textContent = view.name;
    const scores = Object.entries(view.scores).map(([name, text]) => element("span", {}, `${name} `, element("b", {}, text)));
    this.figure.querySelector(".scores").replaceChildren(...scores);
  }

  // `area` is the bounds to fit in the canvas, and `whole` those of the extent or of the picture.
  draw(position, area, whole, picture) {
    const { context, width, height } = freshContext(this.canvas);
    const camera = (this.camera = cameraOn(area, width, height));
    const scored = figuresAt(this.view, position);
    const leftOut = state.showsLeftOut ? leftOutAt(this.view, position, state.scene.clock) : [];
    this.figures = [...leftOut, ...scored].filter(boundsOf);
    context.fillStyle = colour("stage");
    context.fillRect(0, 0, width, height);
    const [left, top, right, bottom] = camera.bounds(whole);
    context.fillStyle = colour("extent");
    context.fillRect(left, top, right - left, bottom - top);
    if (picture) context.drawImage(picture.image, left, top, right - left, bottom - top);
    else if (!showsBoxes(this.view)) drawGrid(context, camera, state.scene.extent);
    if (state.showsLeftOut) drawOptionRegions(context, state.scene.regions, camera);
    this.drawFigures(context, camera);

    const errors = this.figure.querySelector(".errors");
    const isOmitted = state.showsLeftOut && this.view.leftOut.omitted.includes(position);
    const omitted = isOmitted ? " To bound the file's size, what was set aside in this frame is not drawn." : "";
    errors.title = errors.textContent = HAS_TRUTH ? errorsInWords(scored) + omitted : suspectsInWords(this.view, position);
  }

  drawFigures(context, camera) {
    const chosen = new Set(this.figures.filter((figure) => isSelected(figure, this.view)));
    const truths = new Map(this.figures.filter((each) => isTruth(each) && each.object).map((figure) => [figure.object, figure]));
    const dimmed = !chosen.size ? 1 : truths.size > CROWD ? 0.4 : 0.7;
    const opacity = (figure) => (chosen.has(figure) ? 1 : dimmed) * (ROLES[figure.role].isLeftOut ? 0.8 : 1);
    const roles = Object.keys(ROLES);
    const rank = (figure) => roles.indexOf(figure.role) + roles.length * chosen.has(figure);
    const ordered = this.figures.toSorted((a, b) => rank(a) - rank(b));
    for (const figure of ordered) if (!ROLES[figure.role].isLeftOut) drawReach(context, figure, camera, opacity(figure));
    for (const figure of ordered) drawFigure(context, figure, camera, opacity(figure));

    // A label would hide nodes, so it keeps clear of the matched truth too. A box loses nothing under one.
    const boxOf = (figure) => {
      const isRoomy = chosen.has(figure) || !showsBoxes(this.view);
      const gap = chosen.has(figure) ? BRACKET_GAP : figure.shapes.kind === "poses" ? 4 : 0;
      const box = boundsAround([figure, (isRoomy && truths.get(figure.object)) || figure].map((each) => pixelsOf(each, camera)));
      return box.map((edge, at) => edge + (at < 2 ? -gap : gap));
    };
    // A matched truth shares the brackets of its prediction.
    for (const figure of chosen) if (figure.role !== "truth") drawBrackets(context, boxOf(figure));
    const taken = [];
    const drawLabels = (figures, isChosen) => {
      const isDimmed = chosen.size > 0 && !isChosen;
      for (const figure of figures.toReversed()) drawLabel(context, figure, camera, { box: boxOf(figure), isChosen, isDimmed }, taken);
    };
    drawLabels([...chosen], true);
    // In a crowd, other labels would bury the selection. In a close-up they have room, and are what is being read.
    if (truths.size > CROWD && !isFollowing()) taken.push(...[...chosen].map(boxOf));
    drawLabels(ordered.filter((figure) => !chosen.has(figure)), false);
  }

  select({ offsetX: x, offsetY: y }) {
    const hits = this.figures
      .map((figure) => ({ figure, box: pixelsOf(figure, this.camera) }))
      .filter(({ box }) => Math.max(box[0] - x, x - box[2], box[1] - y, y - box[3]) <= CLICK_ROOM);
    const size = ({ box }) => Math.round((box[2] - box[0]) * (box[3] - box[1]));
    const distance = ({ box }) => Math.hypot(box[0] + box[2] - 2 * x, box[1] + box[3] - 2 * y);
    const smallest = hits.sort((a, b) => size(a) - size(b) || distance(a) - distance(b))[0]?.figure;
    if (smallest && ROLES[smallest.role].isLeftOut) return update({ message: leftOutInWords(smallest) });
    const selection = smallest ? selectionOf(smallest.object, !smallest.object && smallest.track, this.view) : null;
    update({ selection, message: "" });
  }
}

const showsBoxes = ({ gt }) => gt.shapes?.kind === "boxes";
