// How each kind of geometry is drawn, from the columns that shapes.py gives it under the same name.
// Coordinates are the extent's steps; `camera.x` and `camera.y` turn them into pixels.
//   bounds(shapes, row)               [left, top, right, bottom], for labels, clicks and close-ups
//   trace(path, shapes, row, camera)  adds the outline to a Path2D; the screen styles it by its role

const SHAPES = {
  boxes: {
    bounds: ({ left, top, width, height }, row) => [left[row], top[row], left[row] + width[row], top[row] + height[row]],
    trace(path, { left, top, width, height }, row, camera) {
      path.rect(camera.x(left[row]), camera.y(top[row]), width[row] * camera.scale, height[row] * camera.scale);
    },
  },
};

const boundsOf = ({ shapes, row }) => SHAPES[shapes.kind].bounds(shapes, row);

function outlineOf({ shapes, row }, camera) {
  const path = new Path2D();
  SHAPES[shapes.kind].trace(path, shapes, row, camera);
  return path;
}
