// The map: dots on a canvas, with names and a tip above it.

/** `choose` is told of the region that was clicked, if any. */
function createMap(data, documents, choose) {
  const MOST_ZOOM = 24;
  const [frame, names, tip] = ["frame", "names", "tip"].map(byId);
  const canvas = frame.querySelector("canvas");
  const pen = canvas.getContext("2d");
  const dotted = documents.filter((item) => item.dot);
  let [lit, chosen] = [dotted, undefined];
  let [zoom, middle] = [1, data.frame.map((side) => side / 2)];
  let [size, scale] = [[0, 0], 1];
  let [drag, isQueued] = [null, false];

  const across = (x) => (x - middle[0]) * scale + size[0] / 2;
  const down = (y) => (y - middle[1]) * scale + size[1] / 2;
  const isInside = (x, y) => x > -20 && y > -20 && x < size[0] + 20 && y < size[1] + 20;

  function drawAxes(style) {
    Object.assign(pen, { strokeStyle: style.borderTopColor, lineWidth: 1 });
    pen.beginPath();
    data.ticks[0].forEach(([x]) => pen.rect(across(x), -1, 0, size[1] + 2));
    data.ticks[1].forEach(([y]) => pen.rect(-1, down(y), size[0] + 2, 0));
    pen.stroke();
    Object.assign(pen, { fillStyle: style.color, font: `11px ${style.fontFamily}` });
    data.ticks[0].forEach(([x, text]) => pen.fillText(text, across(x) + 3, size[1] - 5));
    data.ticks[1].forEach(([y, text]) => down(y) < size[1] - 16 && pen.fillText(text, 5, down(y) - 3));
  }

  function disc([x, y], radius, colour) {
    pen.fillStyle = colour;
    pen.beginPath();
    pen.arc(across(x), down(y), radius, 0, 2 * Math.PI);
    pen.fill();
  }

  function drawIslands() {
    pen.globalAlpha = 0.09;
    for (const { centre, radius, colour } of data.regions) disc(centre, radius * scale, colour);
  }

  function drawDots(items, radius, opacity) {
    pen.globalAlpha = opacity;
    for (const { dot, region } of items) disc(dot, radius, region.colour);
    pen.globalAlpha = 1;
  }

  function drawCrosses(style) {
    const arm = data.crossArm;
    const cross = ({ centre: [x, y] }) =>
      `M${across(x) - arm} ${down(y) - arm}l${2 * arm} ${2 * arm}m0 ${-2 * arm}l${-2 * arm} ${2 * arm}`;
    const path = new Path2D(data.regions.map(cross).join(""));
    Object.assign(pen, { strokeStyle: style.backgroundColor, lineWidth: arm, lineCap: "round" }).stroke(path);
    Object.assign(pen, { strokeStyle: style.color, lineWidth: 0.4 * arm }).stroke(path);
  }

  function placeNames() {
    const [, counts] = data.nameLines.findLast(([least]) => least <= scale) ?? [0, []];
    const placed = data.regions.flatMap((region, at) => {
      const [x, y] = [across(region.centre[0]), down(region.centre[1]) - data.nameLift];
      if (!counts[at] || !isInside(x, y)) return [];
      const lines = region.name.slice(0, counts[at]).map((line) => element("span", "", line));
      const name = element("p", chosen && region !== chosen ? "dim" : "", ...lines);
      Object.assign(name.style, { left: `${x}px`, top: `${y}px`, maxWidth: `${region.widths[counts[at] - 1]}px` });
      return [name];
    });
    names.replaceChildren(...placed);
  }

  function draw() {
    isQueued = false;
    size = [frame.clientWidth, frame.clientHeight];
    scale = (zoom * size[0]) / data.frame[0];
    [canvas.width, canvas.height] = size.map((side) => Math.round(side * devicePixelRatio));
    pen.scale(devicePixelRatio, devicePixelRatio);
    const style = getComputedStyle(frame);
    const radius = Math.min(8, data.dotRadius * scale ** 0.7);
    drawAxes(style);
    drawIslands();
    if (lit.length < dotted.length) drawDots(dotted, radius, 0.1);
    drawDots(lit, lit.length < 300 ? Math.max(radius, 3) : radius, 0.78);
    if (data.crossArm) drawCrosses(style);
    placeNames();
    frame.classList.toggle("zoomed", zoom > 1);
  }

  function redraw() {
    if (!isQueued) requestAnimationFrame(draw);
    isQueued = true;
  }

  function look(newZoom, at = middle) {
    zoom = Math.min(Math.max(newZoom, 1), MOST_ZOOM);
    middle = data.frame.map((side, axis) => Math.min(Math.max(at[axis], side / zoom / 2), side - side / zoom / 2));
    tip.hidden = true;
    redraw();
  }

  /** Zooms so that what is under the pointer stays there. */
  function zoomAt(event, factor) {
    const kept = zoom / Math.min(Math.max(zoom * factor, 1), MOST_ZOOM);
    const offsets = [event.offsetX, event.offsetY].map((offset, axis) => (offset - size[axis] / 2) / scale);
    look(zoom / kept, middle.map((value, axis) => value + offsets[axis] * (1 - kept)));
  }

  function nearest(items, { offsetX, offsetY }) {
    let [found, least] = [undefined, 16 ** 2];
    for (const item of items) {
      const square = (across(item.dot[0]) - offsetX) ** 2 + (down(item.dot[1]) - offsetY) ** 2;
      if (square < least) [found, least] = [item, square];
    }
    return found;
  }

  function describe(item) {
    tip.hidden = !item;
    if (!item) return;
    const [x, y] = [across(item.dot[0]), down(item.dot[1])];
    const facts = element("small", "", [item.label, item.id].filter(Boolean).join(" · "));
    const box = element("div", "", badge(item.region), element("p", "", element("bdi", "", item.headline), facts));
    tip.replaceChildren(box);
    Object.assign(tip.style, { left: `${x}px`, top: `${y}px` });
    box.style.maxWidth = `${Math.min(360, size[0] - 8)}px`;
    const left = Math.min(Math.max(x - box.offsetWidth / 2, 4), size[0] - box.offsetWidth - 4);
    const top = y > box.offsetHeight + 16 ? -box.offsetHeight - 12 : 16;
    box.style.translate = `${left - x}px ${top}px`;
  }

  canvas.addEventListener("pointerdown", (event) => {
    drag = { from: [event.clientX, event.clientY], middle, hasMoved: false };
  });
  canvas.addEventListener("pointermove", (event) => {
    if (!event.buttons || !drag) return describe(nearest(lit, event));
    const shifts = [event.clientX - drag.from[0], event.clientY - drag.from[1]];
    drag.hasMoved ||= Math.hypot(...shifts) > 5;
    if (drag.hasMoved) look(zoom, drag.middle.map((value, axis) => value - shifts[axis] / scale));
  });
  canvas.addEventListener("pointerleave", (event) => (tip.hidden ||= event.pointerType === "mouse"));
  canvas.addEventListener("click", (event) => {
    if (drag?.hasMoved) return;
    // A finger cannot hover, so its tap shows the headline.
    if (matchMedia("(hover: none)").matches) describe(nearest(lit, event));
    else choose(nearest(dotted, event)?.region);
  });
  canvas.addEventListener("wheel", (event) => {
    if (!event.ctrlKey) return;
    event.preventDefault();
    zoomAt(event, Math.exp(-Math.min(Math.max(event.deltaY, -40), 40) / 100));
  });
  canvas.addEventListener("keydown", (event) => {
    const step = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] }[event.key];
    const factor = { "+": 2, "=": 2, "-": 0.5 }[event.key];
    if (event.ctrlKey || event.metaKey || event.altKey || !(factor || (step && zoom > 1))) return;
    event.preventDefault();
    look(zoom * (factor ?? 1), middle.map((value, axis) => value + ((step?.[axis] ?? 0) * 80) / scale));
  });
  byId("zoom-in").addEventListener("click", () => look(zoom * 2, chosen?.centre));
  byId("zoom-out").addEventListener("click", () => look(zoom / 2));
  new ResizeObserver(redraw).observe(frame);
  matchMedia("(prefers-color-scheme: dark)").addEventListener("change", redraw);

  return {
    show(matches, region) {
      const isNew = region !== chosen;
      [lit, chosen] = [matches.filter((item) => item.dot), region];
      // A small island is brought near enough to point at its dots.
      if (isNew) look(region?.radius ? 45 / region.radius : 1, region?.centre);
      else look(zoom);
    },
  };
}
