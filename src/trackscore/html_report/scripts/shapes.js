// How each kind of geometry is drawn, from the columns that shapes.py gives it under the same name.
// Coordinates are the extent's steps; `camera.x` and `camera.y` turn them into pixels.
//   corners(shapes, row)  the [x, y] that it lies within, for labels, clicks and close-ups
//   trace(paths, shapes, row, camera, isTruth)  adds to `paths.lines` and `paths.dots`; the screen styles them

const SHAPES = {
  boxes: {
    corners: ({ left, top, width, height }, row) => [[left[row], top[row]], [left[row] + width[row], top[row] + height[row]]],
    trace({ lines }, { left, top, width, height }, row, camera) {
      lines.rect(camera.x(left[row]), camera.y(top[row]), width[row] * camera.scale, height[row] * camera.scale);
    },
  },
  points: {
    corners: seenDots,
    // The truth is a cross, which shows from under the dot that matches it.
    trace({ lines, dots }, shapes, row, camera, isTruth) {
      for (const [x, y] of seenDots(shapes, row).map(camera.point)) {
        if (isTruth) lines.addPath(new Path2D(`M${x - 5} ${y}h10M${x} ${y - 5}v10`));
        else addCircle(dots, x, y, 3);
      }
    },
  },
  poses: {
    corners: seenDots,
    trace({ lines, dots }, shapes, row, camera, isTruth) {
      const nodes = dotsOf(shapes, row).map((node) => node && camera.point(node));
      for (const ends of shapes.edges.map((edge) => edge.map((node) => nodes[node]))) {
        if (ends.every(Boolean)) addLine(lines, ends);
      }
      const radius = clamp((state.scene.extent.usualSize * camera.scale) / 40, shapes.edges.length > 1 ? 1 : 2, 3.5);
      for (const node of nodes) if (node) addCircle(dots, ...node, isTruth ? radius * 0.85 : radius);
    },
  },
  masks: {
    corners: (shapes, row) => ringsOf(shapes, row).flat(),
    trace({ lines }, shapes, row, camera) {
      for (const ring of ringsOf(shapes, row)) addLine(lines, ring.map(camera.point)).closePath();
    },
  },
  "3D boxes": {
    corners: seenDots,
    // The footprint, and an arrowhead that touches its front.
    trace({ lines, dots }, shapes, row, camera) {
      const corners = seenDots(shapes, row).map(camera.point);
      const [frontLeft, backLeft, backRight, frontRight] = corners;
      const along = (from, to, share) => from.map((value, axis) => value + (to[axis] - value) * share);
      addLine(lines, corners).closePath();
      const [left, right] = [along(frontLeft, backLeft, 0.25), along(frontRight, backRight, 0.25)];
      addLine(dots, [along(left, right, 0.2), along(frontLeft, frontRight, 0.5), along(left, right, 0.8)]).closePath();
    },
  },
};

// A row's [x, y] for each dot, or null for one that is missing.
function dotsOf({ rows, x, y, seen }, row) {
  const dots = [];
  for (let at = row; at < x.length; at += rows) dots.push(seen[at] ? [x[at], y[at]] : null);
  return dots;
}

function seenDots(shapes, row) {
  return dotsOf(shapes, row).filter(Boolean);
}

function ringsOf({ x, y, firstRing, firstCorner }, row) {
  const each = (firsts, at, item) => Array.from({ length: firsts[at + 1] - firsts[at] }, (_, n) => item(firsts[at] + n));
  return each(firstRing, row, (ring) => each(firstCorner, ring, (corner) => [x[corner], y[corner]]));
}

function addLine(path, [first, ...others]) {
  path.moveTo(...first);
  for (const point of others) path.lineTo(...point);
  return path;
}

function addCircle(path, x, y, radius) {
  path.moveTo(x + radius, y);
  path.arc(x, y, radius, 0, 2 * Math.PI);
  return path;
}

// [left, top, right, bottom], or null where there is nothing to draw, as for an empty mask.
function boundsOf(figure) {
  const widened = (box, [x, y]) => [Math.min(box?.[0] ?? x, x), Math.min(box?.[1] ?? y, y), Math.max(box?.[2] ?? x, x), Math.max(box?.[3] ?? y, y)];
  return (figure.bounds ??= figure.shapes && SHAPES[figure.shapes.kind].corners(figure.shapes, figure.row).reduce(widened, null));
}

// The position that a distance is measured from.
const centreOf = ({ centres, shapes, row }) => dotsOf(centres ?? shapes, row)[0];

function pathsOf({ shapes, row }, camera, isTruth) {
  const paths = { lines: new Path2D(), dots: new Path2D() };
  SHAPES[shapes.kind].trace(paths, shapes, row, camera, isTruth);
  return paths;
}
