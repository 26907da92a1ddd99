// Which part of the map is in its frame, and the gestures and keys that move it.

/** `moved` is called after every change. */
function createCamera(canvas, moved) {
  const MOST_ZOOM = 32;
  const edges = (axis) =>
    topics.flatMap(({ centre, radius }) => [centre[axis] - radius - 30, centre[axis] + radius + 30]);
  // Islands fill the frame, whatever its shape. Axes keep the margins that they were given.
  const bounds = data.map.frame.map((side, axis) =>
    data.map.crossArm ? [0, side] : [Math.min(...edges(axis)), Math.max(...edges(axis))],
  );
  let middle = bounds.map(([low, high]) => (low + high) / 2);
  let drag = null;

  const camera = {
    zoom: 1,
    scale: 1,
    size: [0, 0],
    across: (x) => (x - middle[0]) * camera.scale + camera.size[0] / 2,
    down: (y) => (y - middle[1]) * camera.scale + camera.size[1] / 2,
    wasDragged: () => drag?.hasMoved,
    /** Brings a point into the frame, at the same zoom. */
    reveal(point) {
      const isOutside = (value, axis) => Math.abs(value - middle[axis]) * camera.scale > camera.size[axis] / 2;
      look(camera.zoom, point?.some(isOutside) ? point : middle);
    },
  };

  function look(zoom, at = middle) {
    camera.zoom = Math.min(Math.max(zoom, 1), MOST_ZOOM);
    camera.scale =
      camera.zoom * Math.min(...bounds.map(([low, high], axis) => (camera.size[axis] || 1) / (high - low)));
    middle = bounds.map(([low, high], axis) => {
      const reach = Math.min(camera.size[axis] / camera.scale, high - low) / 2;
      return Math.min(Math.max(at[axis], low + reach), high - reach);
    });
    canvas.classList.toggle("zoomed", camera.zoom > 1);
    moved();
  }

  canvas.addEventListener("pointerdown", (event) => {
    drag = { from: [event.clientX, event.clientY], middle, hasMoved: false };
  });
  canvas.addEventListener("pointermove", (event) => {
    if (!event.buttons || !drag) return;
    const shifts = [event.clientX - drag.from[0], event.clientY - drag.from[1]];
    drag.hasMoved ||= Math.hypot(...shifts) > (event.pointerType === "mouse" ? 4 : 12);
    if (drag.hasMoved)
      look(
        camera.zoom,
        drag.middle.map((value, axis) => value - shifts[axis] / camera.scale),
      );
  });
  canvas.addEventListener("wheel", (event) => {
    if (!event.ctrlKey) return;
    event.preventDefault();
    // What is under the pointer stays there.
    const factor = Math.exp(-Math.min(Math.max(event.deltaY, -40), 40) / 100);
    const kept = camera.zoom / Math.min(Math.max(camera.zoom * factor, 1), MOST_ZOOM);
    const offsets = [event.offsetX, event.offsetY].map(
      (offset, axis) => (offset - camera.size[axis] / 2) / camera.scale,
    );
    look(
      camera.zoom / kept,
      middle.map((value, axis) => value + offsets[axis] * (1 - kept)),
    );
  });
  canvas.addEventListener("keydown", (event) => {
    const step = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] }[event.key];
    const factor = { "+": 2, "=": 2, "-": 0.5 }[event.key];
    if (event.ctrlKey || event.metaKey || event.altKey || !(factor || (step && camera.zoom > 1))) return;
    event.preventDefault();
    look(
      camera.zoom * (factor ?? 1),
      middle.map((value, axis) => value + ((step?.[axis] ?? 0) * 80) / camera.scale),
    );
  });
  byId("zoom-in").addEventListener("click", () => look(camera.zoom * 2, topics[view.topic]?.centre));
  byId("zoom-out").addEventListener("click", () => look(camera.zoom / 2));
  new ResizeObserver(() => {
    camera.size = [canvas.clientWidth, canvas.clientHeight];
    look(camera.zoom);
  }).observe(canvas);
  return camera;
}
