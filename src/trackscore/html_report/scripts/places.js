// What the names in an address stand for in this file. Whatever it lacks is named in `lacking`.

const sceneOptions = [...byId("scene-choice").options];
const quoted = (name) => `“${name}”`;

// { index } of the scene, or { lacking }.
function sceneAt(place) {
  const sequence = place.sequence || sceneOptions[0]?.dataset.sequence;
  const classes = sceneOptions.filter(({ dataset }) => dataset.sequence === sequence);
  if (!classes.length) return { lacking: `sequence ${quoted(sequence ?? "")}` };
  const option = classes.find(({ dataset }) => dataset.class === (place.class ?? dataset.class));
  return option ? { index: option.index } : { lacking: `class ${quoted(place.class)} in ${sequence}` };
}

// { views }, or { lacking }. Unless the address says otherwise, a tracker has another beside it.
function viewsAt(place, scene) {
  const views = scene.views.filter(Boolean);
  const named = (key) => views.find((view) => view.key === key);
  const unknown = [place.tracker, place.beside].find((key) => key && !named(key));
  if (unknown) return { lacking: `tracker ${quoted(unknown)} on ${scene.sequence}` };
  const first = named(place.tracker) ?? views[0];
  const second = "beside" in place ? named(place.beside) : views.find((view) => view !== first);
  return { views: second && second !== first ? [first, second] : [first] };
}

// { position, selection }, as near to the place as this file comes, and { lacking } if that is not the place itself.
function momentAt(place, { clock, sequence, lanes }, views) {
  const view = views.find((each) => each.key === place.of) ?? views[0];
  const asked = selectionOf(place.object, place.track, view);
  const isKnown = (name, names) => name === undefined || names.includes(name);
  const unknown =
    (!isKnown(asked?.object, view.gt.names) && !lanes.includes(asked.object) && `${WORDS.object} ${quoted(asked.object)}`) ||
    (!isKnown(asked?.track, view.pred.names) && `track ${quoted(asked.track)}`);
  const selection = unknown ? null : asked;

  const named = clock.videos.find((each) => each.name === place.video);
  const video = named ?? clock.videos[0];
  if (place.video && !named) return { position: clock.nearest(0), selection, lacking: `video ${quoted(place.video)} in ${sequence}` };
  const frame = parseFrame(place.frame);
  const opening = (selection && firstShowing(view, selection, video.start)) ?? video.start;
  const position = clock.nearest(frame === null ? opening : clock.positionOf(frame, video));
  const isElsewhere = "frame" in place && (clock.frame(position) !== frame || clock.videoAt(position) !== video);
  const lacking = isElsewhere ? `frame ${frame ?? quoted(place.frame)}` : unknown;
  return { position, selection, lacking: lacking && `${lacking} in ${video.name ?? sequence}` };
}

// The place that the player shows.
function currentPlace() {
  const { scene, views, position, selection } = state;
  const hasRivals = trackerOptions.length > 1;
  return {
    ...placeOfScene(scene.index),
    tracker: hasRivals ? views[0].key : null,
    beside: hasRivals ? (views[1]?.key ?? "") : null,
    video: scene.clock.videoAt(position).name,
    frame: scene.clock.frame(position),
    object: selection?.object,
    track: selection?.track,
    of: selection?.track !== undefined && selection.tracker !== views[0].tracker ? scene.views[selection.tracker].key : null,
    ...currentListingPlace(),
  };
}

function placeOfScene(index) {
  const { sequence, class: label } = sceneOptions[index].dataset;
  return { sequence, class: sceneOptions.some(({ dataset }) => dataset.class !== label) ? label : null };
}
