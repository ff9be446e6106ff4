// The page's board and controls. It follows the kernel in one module, and holds no rule of its own.

const $ = (id) => document.getElementById(id);
const ART = JSON.parse($("art").textContent);
const COLOUR = Object.fromEntries(
  ["night", "panel", "edge", "ink", "faint", "paper", "ember", "gold", "blood", "steel", "moss"].map((name) => [
    name,
    getComputedStyle(document.documentElement).getPropertyValue(`--${name}`),
  ]),
);
const CARD = { width: 104, height: 146, top: 250 };
const HEIGHT = 530, GROUND = 170, TRAY = 412;
const FLOAT_MS = matchMedia("(prefers-reduced-motion)").matches ? 0 : 800;
const PHONE = matchMedia("(max-width: 590px)");
const pen = $("board").getContext("2d");

let spec, seed, moves, fight;
let width = 800; // of the board, in its own units; a phone gets a narrower one
let raised = -1; // the card under the pointer
let floats = []; // numbers that rise from a fighter
let frameWanted = false, canvasDrawn = false;

// Playing

/** Show the fight after `script`, keeping only the moves that it could make. */
function replay(script, said, nextSeed = seed, nextSpec = spec) {
  const next = start(nextSpec, nextSeed);
  const made = [...script].filter((move) => act(next, move));
  [spec, seed, fight, moves, floats] = [nextSpec, nextSeed, next, made, []];
  $("seed").value = seed;
  update(said);
  return digest(fight);
}

function load(nextSpec) {
  const copy = structuredClone(nextSpec);
  replay([], "Play cards, then end the turn.", copy.seed ?? 1, copy);
  document.title = $("name").textContent = spec.id ?? "untitled";
}

function make(move) {
  const reason = refusal(fight, move);
  if (reason) return update(`Not now: ${reason}.`);
  const before = { ...fight }, card = fight.hand[move.slice(1)];
  act(fight, move);
  moves.push(move);
  const lost = before.playerHp - fight.playerHp, dealt = fight.dealt - before.dealt;
  const float = (side, words, colour) => floats.push({ side, words, colour, born: performance.now() });
  if (dealt) float("enemy", `−${dealt}`, COLOUR.gold);
  if (card?.block) float("player", `+${card.block}`, COLOUR.steel);
  if (!card) float("player", lost ? `−${lost}` : "Unhurt", lost ? COLOUR.ember : COLOUR.steel);
  const gains = [dealt && `${dealt} damage`, card?.block && `${card.block} block`].filter(Boolean);
  update(card ? `${titleOf(card)}: ${gains.join(", ") || "no effect"}.` : `You lose ${lost || "no"} HP.`);
}

function undo() {
  if (moves.length) replay(moves.slice(0, -1), "Took back a move.");
}

const titleOf = (card) => card.name || card.id.replace(/^./u, (first) => first.toUpperCase());
const effectsOf = (card) => [card.damage && `Deal ${card.damage}`, card.block && `Block ${card.block}`].filter(Boolean);
const turnShown = () => fight.turn - (fight.over && !fight.won); // a losing move has advanced the counter
const ending = () => (fight.won ? "Victory" : fight.turn > spec.params.turnLimit ? "Out of turns" : "Defeat");

// The document: real buttons lie over the canvas, for the keyboard and screen readers. Names enter only as text.

function update(said) {
  if (said) $("said").textContent = fight.over ? `${said} ${ending()}.` : said;
  $("moves").textContent = moves.join(" ") || "none";
  $("digest").textContent = digest(fight);
  $("undo").disabled = $("restart").disabled = !moves.length;
  $("script").disabled = !spec.strategy?.length;
  $("end").disabled = fight.over;
  $("board").ariaLabel =
    `Turn ${turnShown()}: player ${fight.playerHp} HP, enemy ${fight.enemyHp} HP, energy ${fight.energy}, ` +
    `block ${fight.block}. Bag ${fight.draw.length}, discard ${fight.discard.length}.`;
  width = PHONE.matches ? 540 : 800;
  $("board").style.aspectRatio = `${width} / ${HEIGHT}`;
  const buttons = $("hand").children;
  while (buttons.length > fight.hand.length) $("hand").lastChild.remove();
  fight.hand.forEach((card, slot) => {
    const button = buttons[slot] ?? $("hand").appendChild(cardButton(slot));
    button.ariaLabel = button.title = [titleOf(card), `cost ${card.cost}`, ...effectsOf(card)].join(", ");
    place(button, cardLeft(slot), CARD.top, CARD.width, CARD.height);
  });
  place($("end"), ...endButton());
  redraw();
}

function cardButton(slot) {
  const button = document.createElement("button");
  const raise = (which) => {
    raised = which;
    redraw();
  };
  button.onclick = () => make(`p${slot}`);
  button.onpointerenter = () => raise(slot);
  button.onfocus = () => button.matches(":focus-visible") && raise(slot);
  button.onpointerleave = button.onblur = () => raise(-1);
  return button;
}

function place(button, x, y, w, h) {
  const percent = (part, whole) => `${(100 * part) / whole}%`;
  const box = { left: percent(x, width), top: percent(y, HEIGHT), width: percent(w, width), height: percent(h, HEIGHT) };
  Object.assign(button.style, box);
}

function cardLeft(slot) {
  const gaps = fight.hand.length - 1;
  const pitch = Math.min(CARD.width + 14, (width - 32 - CARD.width) / Math.max(gaps, 1));
  return (width - CARD.width - pitch * gaps) / 2 + pitch * slot;
}

const endButton = () => [width / 2 - 62, TRAY + 66, 124, 40];
const fighterX = (side) => width * (side === "player" ? 0.19 : 0.81);

// Painting

function redraw() {
  if (frameWanted) return;
  frameWanted = true;
  requestAnimationFrame((now) => {
    frameWanted = false;
    paint(now);
    // The next frame begins only after this one has gone to the compositor.
    requestAnimationFrame(() => (canvasDrawn = true));
    if (floats.length) redraw();
  });
}

function paint(now) {
  const scale = ($("board").clientWidth * devicePixelRatio) / width;
  Object.assign($("board"), { width: Math.round(width * scale), height: Math.round(HEIGHT * scale) });
  pen.scale(scale, scale);
  paintScenery();
  paintFighter("player", ART.knight, fight.playerHp, spec.params.playerHp, COLOUR.moss);
  paintFighter("enemy", ART.golem, fight.enemyHp, spec.params.enemyHp, COLOUR.blood);
  paintNotice();
  if (!fight.hand.length) text("Your hand is empty", width / 2, CARD.top + 70, 15, COLOUR.faint);
  fight.hand.forEach((card, slot) => slot !== raised && paintCard(card, slot));
  if (fight.hand[raised]) paintCard(fight.hand[raised], raised);
  paintTray();
  floats = floats.filter(({ born }) => now - born < FLOAT_MS);
  for (const { side, words, colour, born } of floats) {
    const age = Math.max(0, now - born) / FLOAT_MS;
    pen.globalAlpha = 1 - age ** 3;
    text(words, fighterX(side), 48 - 28 * age, 26, colour, { bold: true });
  }
}

function paintScenery() {
  const sky = pen.createLinearGradient(0, 0, 0, GROUND);
  sky.addColorStop(0, "#2c2136");
  sky.addColorStop(1, "#7a4138");
  box(0, 0, width, HEIGHT, 0, COLOUR.night);
  box(0, 0, width, GROUND, 0, sky);
  const peaks = [110, 72, 128, 90, 138, 68, 120, 82].map((y, index) => `L${(width * index) / 7} ${y}`);
  shape(new Path2D(`M0 ${GROUND}${peaks.join("")}V${GROUND}Z`), "#261f2f");
}

function paintFighter(side, drawing, hp, most, colour) {
  const x = fighterX(side), left = x - 75, top = GROUND + 14;
  pen.globalAlpha = hp ? 1 : 0.3;
  sprite(drawing, x, GROUND, 1.15);
  pen.globalAlpha = 1;
  box(left, top, 150, 22, 7, "#0e0c12", COLOUR.edge);
  if (hp) box(left, top, Math.max(4, (150 * hp) / most), 22, 7, colour);
  box(left, top, 150, 22, 7, "#0003");
  text(`${hp} / ${most} HP`, x, top + 11, most > 9999 ? 11 : 14, "#fff", { bold: true });
  if (side === "player" && fight.block) {
    sprite(ART.shield, x - 34, top + 38, 1);
    text(`${fight.block} block`, x - 20, top + 38, 14, COLOUR.steel, { bold: true, align: "left" });
  }
}

function paintNotice() {
  const { enemyAttack, punishHp, turnLimit } = spec.params, x = width / 2;
  const lastTurn = fight.turn === turnLimit;
  let lines = ["Enemy next", `Attack ${enemyAttack}`, `${Math.max(0, enemyAttack - fight.block)} gets through`];
  if (lastTurn) lines = ["Last turn", "Win now", `Penalty ${punishHp} HP`];
  if (fight.over) lines = [`${fight.played} cards played`, ending(), fight.won ? `${fight.gold} gold` : "No reward"];
  text(`Turn ${turnShown()} of ${turnLimit}`, x, 24, 16, COLOUR.ink, { bold: true });
  box(x - 84, 48, 168, 92, 10, COLOUR.night, fight.won ? COLOUR.gold : COLOUR.blood, 2);
  text(lines[0], x, 68, 13, COLOUR.faint);
  text(lines[1], x, 94, 21, fight.won ? COLOUR.gold : COLOUR.ink, { bold: true, room: 160 });
  text(lines[2], x, 121, 13, COLOUR.faint, { room: 160 });
}

const colourOf = (card) => (card.damage ? COLOUR.blood : card.block ? COLOUR.steel : COLOUR.moss);

function paintCard(card, slot) {
  const playable = !refusal(fight, `p${slot}`), { width: w, height: h } = CARD;
  const x = cardLeft(slot), y = CARD.top - (playable && slot === raised ? 10 : 0), middle = x + w / 2;
  box(x + 2, y + 4, w, h, 9, "#0006");
  box(x, y, w, h, 9, COLOUR.paper, colourOf(card), 3);
  box(x + 7, y + 30, w - 14, 54, 5, colourOf(card));
  box(x + 7, y + 30, w - 14, 54, 5, "#1d1a2459");
  sprite(card.damage ? ART.sword : card.block ? ART.shield : ART.flame, middle, y + 57, 1.7);
  text(titleOf(card), middle + 8, y + 16, 14, "#2b2230", { bold: true, room: w - 30 });
  const lines = effectsOf(card).length ? effectsOf(card) : ["No effect"];
  lines.forEach((line, row) => text(line, middle, y + 113 + 18 * (row - (lines.length - 1) / 2), 14, "#2b2230"));
  if (!playable) box(x - 2, y - 2, w + 4, h + 4, 10, "#1d1a2480");
  orb(card.cost, x + 8, y + 8, 13, playable);
}

function paintTray() {
  const room = width / 2 - 150, pitch = 17;
  box(0, TRAY, width, HEIGHT - TRAY, 0, COLOUR.panel);
  orb(`${fight.energy}/${spec.params.energyMax}`, width / 2 - 34, TRAY + 34, 23, fight.energy > 0);
  text("Energy", width / 2 - 4, TRAY + 34, 15, COLOUR.ink, { bold: true, align: "left" });
  box(...endButton(), 9, fight.over ? COLOUR.edge : COLOUR.ember);
  text("End turn", width / 2, TRAY + 86, 16, fight.over ? COLOUR.faint : "#2b1405", { bold: true });
  const piles = [
    ["Shuffle bag", fight.draw, 16, 76, $("reveal").checked],
    ["Discard", fight.discard, width / 2 + 84, width / 2 + 144, false],
  ];
  for (const [name, pile, stackX, x, inOrder] of piles) {
    box(stackX, TRAY + 32, 46, 66, 5, null, COLOUR.edge);
    for (let depth = 0; depth < Math.min(pile.length, 3); depth++) {
      box(stackX + 2 * depth, TRAY + 32 - 3 * depth, 46, 66, 5, "#54303a", COLOUR.ember, 1.5);
      sprite(ART.flame, stackX + 2 * depth + 23, TRAY + 65 - 3 * depth, 1.1);
    }
    text(`${name} ${pile.length}`, x, TRAY + 18, 15, COLOUR.ink, { bold: true, align: "left" });
    const rows = inOrder
      ? pile.map((card, index) => [card, `${index + 1}.`])
      : spec.cards.filter((card) => pile.includes(card)).map((card) => [card, `${pile.filter((c) => c === card).length} ×`]);
    const columns = room > 200 && rows.length > 4 ? 2 : 1, fitting = 4 * columns;
    rows.slice(0, fitting).forEach(([card, label], index) => {
      const left = x + (Math.floor(index / 4) * room) / 2, y = TRAY + 43 + pitch * (index % 4);
      const isCut = index === fitting - 1 && rows.length > fitting;
      if (!isCut) box(left, y - 5, 8, 11, 2, colourOf(card));
      const words = isCut ? `and ${rows.length - index} more` : `${label} ${titleOf(card)}`;
      text(words, left + 14, y, 13, COLOUR.faint, { align: "left", room: room / columns - 20 });
    });
  }
}

function orb(label, x, y, radius, isLit) {
  box(x - radius, y - radius, 2 * radius, 2 * radius, radius, isLit ? COLOUR.gold : COLOUR.faint, "#8a5a12", 1.5);
  text(String(label), x, y, String(label).length > 3 ? 13 : 16, "#3a2405", { bold: true });
}

function sprite(drawing, x, y, scale) {
  pen.save();
  pen.transform(scale, 0, 0, scale, x, y);
  for (const { path, fill, stroke, line } of drawing) shape(new Path2D(path), fill, stroke, line);
  pen.restore();
}

function box(x, y, w, h, radius, ...style) {
  const path = new Path2D();
  path.roundRect(x, y, w, h, radius);
  shape(path, ...style);
}

function shape(path, fill, stroke, line = 1) {
  Object.assign(pen, { fillStyle: fill ?? "#000", strokeStyle: stroke ?? "#000", lineWidth: line });
  if (fill) pen.fill(path);
  if (stroke) pen.stroke(path);
}

function text(words, x, y, size, colour, { bold = false, align = "center", room = Infinity } = {}) {
  Object.assign(pen, { font: `${bold ? "bold " : ""}${size}px system-ui, sans-serif`, fillStyle: colour, textAlign: align });
  const letters = [...words].slice(0, 80);
  while (letters.length && pen.measureText(words).width > room) {
    letters.pop();
    words = `${letters.join("")}…`;
  }
  pen.fillText(words, x, y + 0.36 * size);
}

// Wiring

const deal = (next) => replay([], `Dealt seed ${next}.`, next);
const runScript = (script = spec.strategy ?? [], from = seed) => replay(script, "Played the script.", from);

$("end").onclick = () => make("e");
$("undo").onclick = undo;
$("restart").onclick = () => deal(seed);
$("script").onclick = () => runScript();
$("shuffle").onclick = () => deal(1 + Math.floor(Math.random() * (MODULUS - 1)));
$("reveal").onchange = redraw;
$("deal").onsubmit = (event) => {
  event.preventDefault();
  deal($("seed").valueAsNumber);
  $("seed").blur(); // or the digits that play cards would go on editing it
};
addEventListener("resize", () => update());
addEventListener("keydown", ({ key, target, repeat, ctrlKey, metaKey, altKey }) => {
  if (target === $("seed") || repeat || ctrlKey || metaKey || altKey) return;
  if (/^[1-9]$/.test(key)) make(`p${key - 1}`);
  if (/^e$/i.test(key)) make("e");
  if (/^u$/i.test(key)) undo();
});

load(JSON.parse($("spec").textContent));

globalThis.__ashdeck = Object.freeze({
  get spec() {
    return structuredClone(spec);
  },
  get canvasDrawn() {
    return canvasDrawn;
  },
  run: (script) => runScript(script ?? undefined, spec.seed ?? 1),
  snapshot: () => snapshot(fight),
  zones() {
    // `hand` is promised as a list of ids, so the design's count of it takes another name.
    const { cardCount, hand, played } = snapshot(fight);
    return { ...zones(fight), deck: cardCount, handCount: hand.length, played };
  },
  load,
});
