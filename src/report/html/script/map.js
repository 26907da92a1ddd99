// The map: dots on a canvas, with names and a tip above it.

/** Makes a function that lights the dots of some documents. */
function createMap() {
  /** How many pixels a pointer may miss a dot by. */
  const [MOUSE_REACH, FINGER_REACH] = [10, 32];
  const [frame, tip] = ["frame", "tip"].map(byId);
  const canvas = frame.querySelector("canvas");
  const pen = canvas.getContext("2d");
  const dotted = everyDocument.filter((at) => documents.dot[at]);
  let [lit, litTopic, nameBoxes] = [dotted, NONE, []];
  let [isQueued, hasMoved] = [false, true];

  const camera = createCamera(canvas, () => {
    hasMoved = tip.hidden = true;
    redraw();
  });
  const { across, down } = camera;
  const placeNames = createNames(camera);

  function drawAxes(style) {
    const [[width, height], { ticks }] = [camera.size, data.map];
    Object.assign(pen, { strokeStyle: style.borderBottomColor, lineWidth: 1 });
    pen.beginPath();
    ticks[0].forEach(([x]) => pen.rect(across(x), -1, 0, height + 2));
    ticks[1].forEach(([y]) => pen.rect(-1, down(y), width + 2, 0));
    pen.stroke();
    Object.assign(pen, { fillStyle: style.color, font: `11px ${style.fontFamily}` });
    ticks[0].forEach(([x, text]) => pen.fillText(text, across(x) + 3, height - 5));
    ticks[1].forEach(([y, text]) => down(y) < height - 16 && pen.fillText(text, 5, down(y) - 3));
  }

  function disc(point, radius) {
    const [x, y] = [across(point[0]), down(point[1])];
    if (x < -radius || y < -radius || x > camera.size[0] + radius || y > camera.size[1] + radius) return;
    // So small a square looks the same, and is much quicker to draw.
    if (radius < 1.6) return pen.fillRect(x - radius, y - radius, 1.8 * radius, 1.8 * radius);
    pen.beginPath();
    pen.arc(x, y, radius, 0, 2 * Math.PI);
    pen.fill();
  }

  function drawIslands() {
    pen.globalAlpha = 0.1;
    for (const { centre, radius, colour } of topics) {
      pen.fillStyle = colour;
      disc(centre, radius * camera.scale);
    }
  }

  function drawDots(listed, radius, opacity) {
    pen.globalAlpha = opacity;
    for (const [place, members] of Map.groupBy(listed, (at) => places.topic[at])) {
      pen.fillStyle = topics[place].colour;
      for (const at of members) disc(documents.dot[at], radius);
    }
    pen.globalAlpha = 1;
  }

  function drawCrosses(style) {
    const arm = data.map.crossArm;
    const cross = ({ centre: [x, y] }) =>
      `M${across(x) - arm} ${down(y) - arm}l${2 * arm} ${2 * arm}m0 ${-2 * arm}l${-2 * arm} ${2 * arm}`;
    const path = new Path2D(topics.map(cross).join(""));
    Object.assign(pen, { strokeStyle: style.backgroundColor, lineWidth: arm, lineCap: "round" }).stroke(path);
    Object.assign(pen, { strokeStyle: style.color, lineWidth: 0.4 * arm }).stroke(path);
  }

  function draw() {
    isQueued = false;
    [canvas.width, canvas.height] = camera.size.map((side) => Math.round(side * devicePixelRatio));
    pen.scale(devicePixelRatio, devicePixelRatio);
    const style = getComputedStyle(frame);
    const radius = Math.min(7, data.map.dotRadius * camera.scale ** 0.7);
    drawAxes(style);
    drawIslands();
    // Where dots are dense, their island stands for those that are not listed.
    if (lit.length < dotted.length && (data.map.crossArm || radius >= 1.6)) drawDots(dotted, radius, 0.12);
    drawDots(lit, lit.length < 300 ? Math.max(radius, 2.5) : radius, 0.8);
    if (data.map.crossArm) drawCrosses(style);
    if (hasMoved) nameBoxes = placeNames();
    hasMoved = false;
  }

  function redraw() {
    if (!isQueued) requestAnimationFrame(draw);
    isQueued = true;
  }

  const distanceTo = ([x, y], event) => Math.hypot(across(x) - event.offsetX, down(y) - event.offsetY);

  function nearest(event, reach) {
    let found = NONE;
    for (const at of lit) {
      const distance = distanceTo(documents.dot[at], event);
      if (distance < reach) [found, reach] = [at, distance];
    }
    return found;
  }

  function describe(at) {
    tip.hidden = at === NONE;
    canvas.classList.toggle("pointing", at !== NONE);
    if (at === NONE) return;
    const [x, y] = [across(documents.dot[at][0]), down(documents.dot[at][1])];
    const facts = element("small", "", [choiceOf("topic", at).name, ...factsOf(at)].join(" · "));
    const box = element("div", "", badge(choiceOf("topic", at)), element("p", "", isolated(headlineOf(at)), facts));
    tip.replaceChildren(box);
    Object.assign(tip.style, { left: `${x}px`, top: `${y}px` });
    box.style.maxWidth = `${Math.min(360, camera.size[0] - 8)}px`;
    const left = Math.min(Math.max(x - box.offsetWidth / 2, 4), camera.size[0] - box.offsetWidth - 4);
    box.style.translate = `${left - x}px ${y > box.offsetHeight + 16 ? -box.offsetHeight - 12 : 16}px`;
  }

  /** A name makes way for the pointer. */
  function fadeNameAt(x, y) {
    nameBoxes.forEach(([left, top, width, height], at) => {
      byId("names").children[at].classList.toggle("under", x > left && x < left + width && y > top && y < top + height);
    });
  }

  canvas.addEventListener("pointermove", (event) => {
    if (event.buttons || event.pointerType !== "mouse") return;
    describe(nearest(event, MOUSE_REACH));
    fadeNameAt(event.offsetX, event.offsetY);
  });
  canvas.addEventListener("pointerleave", () => {
    describe(NONE);
    fadeNameAt(NaN, NaN);
  });
  canvas.addEventListener("click", (event) => {
    if (camera.wasDragged()) return;
    const at = nearest(event, event.pointerType === "mouse" ? MOUSE_REACH : FINGER_REACH);
    if (at !== NONE) return openArticle(at);
    const island = topics.findIndex(({ centre, radius }) => distanceTo(centre, event) < radius * camera.scale);
    if (island !== NONE) toggle("topic", island);
  });
  const enlarge = () => (byId("enlarge").ariaPressed = byId("desk").classList.toggle("wide-map"));
  byId("enlarge").addEventListener("click", enlarge);
  // Points are understood from their plot more than from their list.
  if (data.map.crossArm) enlarge();
  matchMedia("(prefers-color-scheme: dark)").addEventListener("change", redraw);

  return (listed) => {
    lit = listed.filter((at) => documents.dot[at]);
    if (view.topic !== litTopic) camera.reveal(topics[view.topic]?.centre);
    litTopic = view.topic;
    redraw();
  };
}
