// The topics' names on the map. They are measured in the reader's own font, so that none is cut.

/** Makes a function that places them, and returns their boxes. A box is its left, top, width and height. */
function createNames(camera) {
  const [LINE_HEIGHT, PADDING, GAP, MOST_TRIED] = [15, 3, 6, 120];
  const layer = byId("names");
  const ruler = document.createElement("canvas").getContext("2d");
  ruler.font = `bold 12px ${getComputedStyle(layer).fontFamily}`;
  const widths = [];

  const areApart = (a, b) =>
    [0, 1].some((axis) => Math.max(a[axis] - b[axis] - b[axis + 2], b[axis] - a[axis] - a[axis + 2]) >= GAP);
  const isInFrame = (box) => [0, 1].every((axis) => box[axis] >= 0 && box[axis] + box[axis + 2] <= camera.size[axis]);
  const covers = ([left, top, width, height], { x, y, radius }) =>
    Math.hypot(Math.max(left - x, 0, x - left - width), Math.max(top - y, 0, y - top - height)) < radius;

  /** Where a name could stand: beside its island, with as many lines as fit there, and at last on it. */
  function* spots({ place, x, y, radius }) {
    widths[place] ??= topics[place].lines.map((line) => Math.ceil(ruler.measureText(line).width));
    const spot = (lines, [across, down]) => {
      const [width, height] = [Math.max(...widths[place].slice(0, lines)) + 2 * PADDING, lines * LINE_HEIGHT];
      const reach = (Math.max(radius, data.map.crossArm ?? 0) + 1) / (Math.hypot(across, down) || 1);
      const left = x + across * (reach + width / 2) - width / 2;
      return { lines, box: [left, y + down * (reach + height / 2) - height / 2, width, height] };
    };
    const sides = [
      [0, -1],
      [0, 1],
      [1, 0],
      [-1, 0],
    ];
    const corners = [
      [1, -1],
      [-1, -1],
      [1, 1],
      [-1, 1],
    ];
    for (let lines = widths[place].length; lines > 0; lines--) {
      for (const side of sides) yield { ...spot(lines, side), isBeside: true };
    }
    for (const corner of corners) yield { ...spot(1, corner), isBeside: true };
    if (radius < LINE_HEIGHT) return;
    const onIsland = spot(Math.min(widths[place].length, Math.ceil(radius / (3 * LINE_HEIGHT))), [0, 0]);
    const [left, , width] = onIsland.box;
    const shift = Math.max(0, Math.min(left, camera.size[0] - width)) - left;
    if (Math.abs(shift) < radius) yield { ...onIsland, box: onIsland.box.with(0, left + shift) };
  }

  /** A name that is nearer to another island would seem to be that one's. */
  function isClear(box, own, islands) {
    return islands.every(
      (other) => other === own || other.radius === 0 || !covers(box, { ...other, radius: other.radius + GAP }),
    );
  }

  return () => {
    const island = ({ centre, radius }, place) => ({
      place,
      x: camera.across(centre[0]),
      y: camera.down(centre[1]),
      radius: radius * camera.scale,
    });
    const islands = topics
      .map(island)
      .filter((each) => covers([0, 0, ...camera.size], { ...each, radius: each.radius + 1 }));
    const chosenFirst = islands.toSorted((a, b) => (b.place === view.topic) - (a.place === view.topic));
    const placed = [];
    for (const each of chosenFirst.slice(0, MOST_TRIED)) {
      const fits = ({ box, isBeside }) =>
        isInFrame(box) &&
        placed.every((other) => areApart(box, other.box)) &&
        (!isBeside || isClear(box, each, islands));
      const found = [...spots(each)].find(fits);
      if (found) placed.push({ ...found, place: each.place });
    }
    const name = ({ place, lines, box: [left, top, width] }) => {
      const texts = topics[place].lines.slice(0, lines).map((line) => element("span", "", line));
      const made = element("p", [NONE, place].includes(view.topic) ? "" : "dim", ...texts);
      Object.assign(made.style, { left: `${left}px`, top: `${top}px`, width: `${width}px` });
      made.style.setProperty("--colour", topics[place].colour);
      return made;
    };
    layer.replaceChildren(...placed.map(name));
    return placed.map(({ box }) => box);
  };
}
