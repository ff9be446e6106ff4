// The browser's half of the live board. It knows no rules: it sends keys, and shows what the kernel sends.
// A frame holds each actor's matrix now and a moment ahead, and every screen refresh draws between the two.

const KEYS = {
  ArrowUp: "up", KeyW: "up", ArrowDown: "down", KeyS: "down", ArrowLeft: "left", KeyA: "left",
  ArrowRight: "right", KeyD: "right", Space: "boost", Enter: "enter", NumpadEnter: "enter",
  Escape: "escape", KeyV: "vehicle",
};
const FONT = '"DejaVu Sans", Verdana, sans-serif';
const ACKNOWLEDGE_EVERY = 10;
const RESCUE_METRES = 20; // an actor that moves further between two matrices was put there, so it does not glide

function paint(context, shape) {
  context.globalAlpha = shape.alpha;
  if (shape.fill) context.fillStyle = shape.fill;
  if (shape.is === "Text") {
    context.font = `${shape.bold ? "bold " : ""}${shape.size}px ${FONT}`;
    context.textAlign = shape.align;
    context.fillText(shape.text, shape.x, shape.y + 0.36 * shape.size);
    return;
  }
  context.beginPath();
  if (shape.is === "Rect") context.roundRect(shape.x, shape.y, shape.width, shape.height, shape.radius);
  else if (shape.is === "Ellipse") context.ellipse(shape.x, shape.y, shape.rx, shape.ry, 0, 0, 2 * Math.PI);
  else shape.points.forEach(([x, y]) => context.lineTo(x, y));
  if (shape.closed) context.closePath();
  if (shape.fill) context.fill();
  if (shape.stroke) {
    Object.assign(context, { strokeStyle: shape.stroke, lineWidth: shape.line, lineJoin: "round" });
    context.stroke();
  }
}

function surface(parent, className, width, height) {
  const canvas = parent.appendChild(document.createElement("canvas"));
  const density = Math.min(Math.ceil(window.devicePixelRatio), 2);
  Object.assign(canvas, { className, width: width * density, height: height * density });
  const context = canvas.getContext("2d");
  context.scale(density, density);
  let shown = [];
  return {
    canvas,
    show(...layers) {
      if (layers.every((layer, i) => layer === shown[i] || (!layer.length && shown[i]?.length === 0))) return;
      shown = layers;
      context.clearRect(0, 0, width, height);
      layers.flat().forEach((shape) => paint(context, shape));
    },
    point(event) {
      const box = canvas.getBoundingClientRect();
      return [((event.clientX - box.left) * width) / box.width, ((event.clientY - box.top) * height) / box.height];
    },
  };
}

function pose(object, now, ahead, share) {
  object.visible = Boolean(now);
  if (!now) return;
  const glides = ahead && Math.hypot(ahead[12] - now[12], ahead[13] - now[13]) < RESCUE_METRES;
  object.matrix.fromArray(glides ? now.map((value, i) => value + (ahead[i] - value) * share) : now);
  object.matrixAutoUpdate = false;
  object.matrixWorldNeedsUpdate = true;
}

// Draw only the runs of tiles whose bounding spheres reach into the camera's view.
function cull(mesh, tiles, camera) {
  const m = camera.matrix.elements;
  const tall = Math.tan((camera.fov * Math.PI) / 360), wide = tall * camera.aspect;
  const tallReach = Math.hypot(1, tall), wideReach = Math.hypot(1, wide);
  const groups = [];
  for (const [x, y, z, radius, start, count] of tiles) {
    const along = (axis) => (x - m[12]) * m[axis] + (y - m[13]) * m[axis + 1] + (z - m[14]) * m[axis + 2];
    const depth = -along(8);
    if (depth > camera.far + radius || Math.abs(along(0)) > depth * wide + radius * wideReach) continue;
    if (Math.abs(along(4)) > depth * tall + radius * tallReach) continue;
    const last = groups.at(-1);
    if (last && last.start + last.count === start) last.count += count;
    else groups.push({ start, count, materialIndex: 0 });
  }
  mesh.geometry.groups = groups;
  mesh.visible = true;
  mesh.material = [mesh.material].flat(); // three.js heeds groups only with a list of materials
}

// Twice the pixels smooth the edges and cost a GPU nothing, but a software renderer pays for every one.
function sharpen({ renderer }) {
  const info = renderer?.context.getExtension("WEBGL_debug_renderer_info");
  const name = info && renderer.context.getParameter(info.UNMASKED_RENDERER_WEBGL);
  if (name) renderer.setPixelRatio(/swiftshader|llvmpipe|software|basic render/i.test(name) ? 1 : 2);
}

const casts = new WeakMap(); // every view of a board shows the same scene

// A mesh for each actor, which draws its own range of the world's triangles.
function castOf(model, parts) {
  if (casts.has(model)) return casts.get(model);
  const world = model.obj, { attributes } = world.geometry, [paint] = [world.material].flat();
  const cast = Object.entries(parts).map(([name, { start, count, radius, opacity }]) => {
    const boundingSphere = { center: world.position, radius };
    const geometry = Object.assign(new world.geometry.constructor(), { attributes, boundingSphere });
    geometry.setDrawRange(start, count);
    const actor = new world.constructor(geometry, Object.assign(paint.clone(), { opacity, transparent: opacity < 1 }));
    actor.visible = false;
    world.parent.add(actor);
    return [name, actor];
  });
  // pythreejs keeps its renderers for the next board, and they keep all that they have drawn.
  model.once("comm:close", () => {
    for (const [, { geometry, material }] of cast) [geometry, material].forEach((part) => part.dispose());
    for (const { array } of Object.values(attributes)) array.buffer.transfer?.(0);
  });
  casts.set(model, cast);
  return cast;
}

// The first frame needs a WebGL context, a shader and the triangles. Get them ready while the kernel is still busy.
// A view that is removed leaves its renderer to the next.
async function warmUp(model) {
  const ids = model.get("stage"), manager = model.widget_manager;
  const [renderer, world] = await Promise.all([manager.get_model(ids.renderer), manager.get_model(ids.world)]);
  if (Object.keys(renderer.views).length) return;
  const view = await manager.create_view(renderer);
  castOf(world, ids.actors);
  world.obj.geometry.groups = [{ start: 0, count: 3, materialIndex: 0 }];
  Object.assign(world.obj, { visible: true, material: [world.obj.material].flat() });
  view.renderScene();
  view.remove();
}

function initialize({ model }) {
  const once = () => {
    model.off("change:stage", once);
    warmUp(model).catch(() => {}); // the board may close meanwhile, and it draws without this too
  };
  model.get("stage").renderer ? once() : model.on("change:stage", once);
}

function render({ model, el }) {
  const sizes = model.get("sizes");
  const hud = surface(el, "wb-racer-hud", sizes.width, sizes.height);
  const plots = surface(el, "wb-racer-plots", sizes.width, sizes.plots);
  const scrubber = el.appendChild(document.createElement("input"));
  Object.assign(scrubber, { type: "range", className: "wb-racer-scrubber", ariaLabel: "Tick of the race" });
  scrubber.style.marginLeft = `calc(${(100 * sizes.left) / sizes.width}% - 8px)`;
  scrubber.style.width = `calc(${(100 * (sizes.right - sizes.left)) / sizes.width}% + 16px)`;
  const listening = new AbortController();
  const on = (target, type, handler) => target.addEventListener(type, handler, { signal: listening.signal });
  const layers = { hud: [], minimap: [], curves: [], cursor: [] };
  const held = new Set();
  let stage, frame, request, epoch, wanted;
  let keyNumber = 0, acknowledged = 0, scrubbing = false;

  function draw() {
    request = undefined;
    if (!frame) return;
    hud.show(frame.gauges ? layers.minimap : [], layers.hud);
    if (frame.mode !== "drive" || hud.canvas.dataset.mode !== "drive") plots.show(layers.curves, layers.cursor);
    const share = (performance.now() / 1000 - epoch - frame.time) / frame.span;
    if (stage) {
      for (const [name, actor] of stage.actors) {
        pose(actor, frame.now[name], frame.ahead?.[name], Math.min(Math.max(share, -0.5), 1.5));
      }
      // Drawn in this refresh. The renderer's own "rerender" would wait for the next, a frame behind the HUD.
      stage.render();
      Object.assign(hud.canvas.dataset, { mode: frame.mode, tick: frame.tick });
      hud.canvas.dispatchEvent(new CustomEvent("wb-drawn", { detail: { frame, stage, keyNumber } }));
    }
    if (frame.frame - acknowledged >= ACKNOWLEDGE_EVERY) model.send({ seen: (acknowledged = frame.frame) });
    if (frame.ahead && share < 1.5) schedule();
  }

  function schedule() {
    request ??= requestAnimationFrame(draw);
  }

  function receive(message) {
    // Messages arrive unevenly, so the clock that we draw by only leans toward theirs.
    const theirs = performance.now() / 1000 - message.time;
    epoch = frame?.ahead && Math.abs(theirs - epoch) < 0.2 ? epoch + 0.1 * (theirs - epoch) : theirs;
    frame = message;
    Object.assign(layers, message.layers);
    scrubbing = false;
    if (wanted !== undefined) scrub(wanted);
    else if (message.mode !== "drive") Object.assign(scrubber, { max: message.ticks, value: message.tick });
    schedule();
  }

  async function findStage() {
    stage = undefined;
    const ids = model.get("stage");
    const find = (id) => model.widget_manager.get_model(id);
    const [renderer, world] = await Promise.all([find(ids.renderer), find(ids.world)]);
    const current = () => !listening.signal.aborted && ids.renderer === model.get("stage").renderer;
    let views = [];
    while (current() && !views.length) {
      views = (await Promise.all(Object.values(renderer.views ?? {}))).filter((view) => view.scene && view.el.isConnected);
      if (!views.length) await new Promise((resolve) => setTimeout(resolve, 10));
    }
    if (!current()) return;
    views.forEach(sharpen);
    views.forEach((view) => view.renderer?.renderLists.dispose()); // they hold the scenes that it drew before
    const camera = renderer.get("camera").obj, scenery = world.obj, tiles = JSON.parse(ids.tiles);
    stage = {
      actors: [...castOf(world, ids.actors), ["camera", camera]],
      render() {
        cull(scenery, tiles, camera);
        views.forEach((view) => view.renderScene());
      },
    };
    schedule();
  }

  function sendKeys(pressed) {
    model.send({ keys: [...new Set([...held].map((code) => KEYS[code]))], pressed, number: ++keyNumber });
  }

  function release() {
    held.clear();
    model.send({ focus: false });
  }

  // One request at a time, and then the newest, so that a drag never queues up.
  function scrub(tick) {
    wanted = scrubbing ? tick : undefined;
    if (!scrubbing) model.send({ scrub: tick });
    scrubbing = true;
  }

  function drag(event) {
    if (event.buttons !== 1 || !frame) return;
    plots.canvas.setPointerCapture(event.pointerId);
    scrub(Math.round(((plots.point(event)[0] - sizes.left) / (sizes.right - sizes.left)) * frame.ticks));
  }

  hud.canvas.tabIndex = 0;
  hud.canvas.setAttribute("aria-label", "Thaw racer. Enter starts; arrows or WASD drive, and space boosts.");
  on(hud.canvas, "keydown", (event) => {
    if (!(event.code in KEYS) || event.ctrlKey || event.metaKey || event.altKey) return;
    event.preventDefault();
    event.stopPropagation();
    if (held.has(event.code)) return;
    held.add(event.code);
    sendKeys(KEYS[event.code]);
  });
  on(hud.canvas, "keyup", (event) => held.delete(event.code) && sendKeys());
  on(hud.canvas, "focus", () => model.send({ focus: true }));
  on(hud.canvas, "blur", release);
  on(hud.canvas, "mousedown", (event) => {
    // Or the notebook would move the focus to the cell.
    event.stopPropagation();
    event.preventDefault();
    hud.canvas.focus({ preventScroll: true });
    model.send({ click: hud.point(event), again: event.detail > 1 });
  });
  on(scrubber, "input", () => scrub(scrubber.valueAsNumber));
  on(plots.canvas, "pointerdown", drag);
  on(plots.canvas, "pointermove", drag);
  // A click anywhere on the board gives the picture the keys, unless it is on something that takes keys itself.
  on(document, "click", ({ target, detail }) => {
    if (!target.closest?.(".wb-racer-board")?.contains(el) || target.closest("input, select")) return;
    if (detail || target.closest(".wb-racer-wheel")) hud.canvas.focus({ preventScroll: true });
  });

  model.on("msg:custom", receive);
  model.on("change:stage", findStage);
  findStage();
  model.send({ hello: true });
  return () => {
    listening.abort();
    cancelAnimationFrame(request);
    hud.canvas.width = plots.canvas.width = 0;
    model.off("msg:custom", receive);
    model.off("change:stage", findStage);
  };
}

export default { initialize, render };
