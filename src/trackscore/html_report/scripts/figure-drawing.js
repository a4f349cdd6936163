// Drawing one figure: its shape, its label, and the marks around it.

const LABEL_HEIGHT = 15;
const LONGEST_LABEL = 260;
const SMALLEST_SEEN = 9; // pixels; a smaller shape gets a ring around it
const BRACKET_GAP = 5;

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
  const tint = tintOf(figure);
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
  const { width, dash, isError, isLeftOut, fill } = ROLES[figure.role];
  const { lines, dots } = pathsOf(figure, camera, HAS_TRUTH && isTruth(figure));
  const pixels = pixelsOf(figure, camera);
  const [left, top, right, bottom] = pixels;
  const isPoint = figure.shapes.kind === "points";
  if (pixels.enlarged && !isLeftOut && (isError || !isPoint)) addCircle(lines, (left + right) / 2, (top + bottom) / 2, (right - left) / 2);
  // A switch's usual line would blot out a small skeleton.
  const lineWidth = figure.shapes.kind === "boxes" ? width : Math.min(width, Math.max(2, (right - left + bottom - top) / 60));
  Object.assign(context, { fillStyle: tintOf(figure), globalAlpha: opacity * (fill ?? 0), lineJoin: "round" });
  if (fill) context.fill(lines, "evenodd");
  // A dark edge keeps the line visible on any picture.
  context.setLineDash([]);
  Object.assign(context, { globalAlpha: opacity * 0.55, strokeStyle: colour("stage"), lineWidth: lineWidth + 2 });
  context.stroke(lines);
  context.lineWidth = 1.5;
  context.stroke(dots);
  context.setLineDash(dash);
  Object.assign(context, { globalAlpha: opacity, strokeStyle: tintOf(figure), lineWidth });
  context.stroke(lines);
  context.fill(dots);
}

// White corners around the selection, in a colour that no role has.
function drawBrackets(context, [left, top, right, bottom]) {
  const arm = clamp(Math.min(right - left, bottom - top) / 3, 6, 16);
  const corners = [left, right].flatMap((x, across) =>
    [top, bottom].map((y, down) => {
      const [dx, dy] = [across ? -arm : arm, down ? -arm : arm];
      return `M${x + dx} ${y}h${-dx}v${dy}`;
    }),
  );
  const path = new Path2D(corners.join(""));
  context.setLineDash([]);
  for (const [strokeStyle, lineWidth] of [[colour("stage"), 5], ["#fff", 2.5]]) {
    Object.assign(context, { globalAlpha: 1, strokeStyle, lineWidth, lineJoin: "miter" });
    context.stroke(path);
  }
}

// Above `box`, or failing that below it, and never over the bounds in `taken`, to which it adds its own.
function drawLabel(context, figure, camera, { box: [left, top, right, bottom], isChosen, isDimmed }, taken) {
  const label = labelOf(figure, isChosen);
  if (!label || right < 0 || bottom < 0 || left > camera.width || top > camera.height) return;
  const text = shortened(context, label, LONGEST_LABEL);
  const width = context.measureText(text).width + 6;
  const x = clamp(left - 1, 0, camera.width - width);
  const isFree = (y) => !taken.some((it) => x < it[2] && it[0] < x + width && y < it[3] && it[1] < y + LABEL_HEIGHT);
  const [above, below] = [top - LABEL_HEIGHT, bottom + 1];
  // In a crowd, a plain number under a shape would be taken for that of the next.
  const places = isChosen && above < 0 ? [below, above] : isNumber(label) ? [above] : [above, below];
  const y = places.map((place) => clamp(place, 0, camera.height - LABEL_HEIGHT)).find(isFree);
  if (y === undefined) return;
  taken.push([x, y, x + width, y + LABEL_HEIGHT]);
  const isFilled = isChosen || (ROLES[figure.role].isError && !isDimmed);
  context.globalAlpha = isDimmed ? 0.8 : 1;
  context.fillStyle = isFilled ? tintOf(figure) : colour("stage");
  context.fillRect(x, y, width, LABEL_HEIGHT - 1);
  context.fillStyle = isFilled ? colour("stage") : tintOf(figure);
  context.fillText(text, x + 3, y + LABEL_HEIGHT / 2);
}

// The polygons of --ignore-region are shaded, and those of --region outlined.
function drawOptionRegions(context, regions, camera) {
  for (const { isScored, corners: [xs, ys] } of regions) {
    const path = addLine(new Path2D(), [...xs].map((x, at) => camera.point([x, ys[at]])));
    path.closePath();
    context.setLineDash(isScored ? [10, 5] : []);
    Object.assign(context, { fillStyle: colour("truth"), strokeStyle: colour("truth"), lineWidth: 1, globalAlpha: 0.8 });
    context.stroke(path);
    context.globalAlpha = ROLES["ignored-region"].fill;
    if (!isScored) context.fill(path, "evenodd");
  }
}
