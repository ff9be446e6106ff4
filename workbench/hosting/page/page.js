// Shows the view that the host sent, and says what was clicked. It knows nothing of any game.
// Only the host's own SVG is ever read as markup.

const $ = (id) => document.getElementById(id);
const KEY = `playtester ${location.pathname}`;
const TITLE = document.title;
const PHONE = matchMedia("(max-width: 599px)");
const RETRY_MS = 1500, ANSWER_MS = 8000, NOTICE_MS = 5000;

let socket, view = {}, drawn, unanswered, noticeShown, key = "";

// A browser may forbid storage. The page then works until it is reloaded.
function stored(name, value) {
  try {
    if (value === undefined) return localStorage.getItem(name);
    if (value) localStorage.setItem(name, value);
    else localStorage.removeItem(name);
  } catch {
    return null;
  }
}

function connect() {
  const address = new URL("socket", location.href);
  address.protocol = address.protocol.replace("http", "ws");
  socket = new WebSocket(address);
  socket.onopen = visit;
  socket.onmessage = (event) => receive(JSON.parse(event.data));
  socket.onclose = (event) => lost(event.reason);
}

function lost(reason) {
  socket.onclose = socket.onmessage = null;
  socket.close();
  answered();
  $("offline").textContent = reason || "No connection. Your game is saved, and will go on by itself.";
  $("offline").hidden = false;
  setTimeout(connect, RETRY_MS);
}

function send(message) {
  if (socket.readyState !== WebSocket.OPEN) return;
  socket.send(JSON.stringify(message));
  // A phone that has slept may hold a dead socket, and never be told.
  unanswered ??= setTimeout(lost, ANSWER_MS);
}

// A button does nothing while the last one is on its way, so a double tap counts once.
const ask = (message) => unanswered || send(message);
const visit = () => send({ do: "visit", key, table: location.hash.slice(1), is_narrow: PHONE.matches });

function answered() {
  clearTimeout(unanswered);
  unanswered = undefined;
  document.querySelector(".sent")?.classList.remove("sent");
}

function receive(message) {
  answered();
  $("offline").hidden = true;
  if (message.key) stored(KEY, (key = message.key));
  if (message.notice) tell(message.notice);
  if (!message.page) return;
  const before = view;
  view = message;
  for (const page of ["name", "home", "table"]) $(page).hidden = page !== view.page;
  $("leave").hidden = true;
  document.title = TITLE;
  if (view.page === "home") showHome();
  if (view.page === "table") showTable(before);
  if (view.page === "name") $("own-name").focus();
}

function tell(text) {
  $("notice").textContent = text;
  $("notice").hidden = false;
  clearTimeout(noticeShown);
  noticeShown = setTimeout(() => ($("notice").hidden = true), NOTICE_MS);
}

function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

function showHome() {
  $("greeting").textContent = `Hello, ${view.name}`;
  $("play").textContent = view.has_seats ? "Play against bots" : "Play";
  $("invite").hidden = !view.has_seats;
  $("unfinished").hidden = !view.games.length;
  $("games").replaceChildren(...view.games.map((game) => {
    const company = game.others.length ? `, with ${game.others.join(", ")}` : "";
    const words = game.is_waiting ? "Waiting for players" : `Go on from move ${game.moves + 1}`;
    return element("li", {}, element("a", { href: `#${game.link}` }, words + company));
  }));
}

function showTable(before) {
  if (location.hash !== `#${view.link}`) history.pushState(null, "", `#${view.link}`);
  const isSeated = view.seat !== null, isWaiting = view.status === "waiting";
  const isOpen = isWaiting || view.status === "playing", isYours = isSeated && view.to_move === view.seat;
  const mayRate = isSeated && !isOpen && view.has_begun;
  $("status").textContent = status(isSeated, isYours);
  $("status").className = isYours ? "yours" : "";
  if (isYours && view.seats.length > 1) document.title = `Your move · ${TITLE}`;
  $("seats").replaceChildren(...view.seats.map(seatChip));
  $("story").replaceChildren(...(view.story ?? []).map((line) => element("li", {}, line)).reverse());
  $("link").value = location.href;
  const shown = {
    status: view.seats.length > 1 || !isOpen, leave: isSeated && isOpen, seats: view.seats.length > 1,
    board: view.svg, told: view.story?.length,
    waiting: isSeated && isWaiting, sit: !isSeated && isWaiting, again: !isOpen || (!isSeated && !isWaiting),
    rate: mayRate && !view.is_rated, thanks: view.is_rated,
  };
  for (const [id, isShown] of Object.entries(shown)) $(id).hidden = !isShown;
  if (view.is_rated) stored(draftName(), "");
  if (before.link !== view.link) restoreDraft();
  showBoard();
  if (shown.rate && before.status === "playing") $("rate").scrollIntoView({ behavior: "smooth", block: "nearest" });
}

function status(isSeated, isYours) {
  const empty = view.seats.filter((seat) => !seat.name).length;
  if (view.status === "waiting") return `Waiting for ${empty} more ${empty === 1 ? "player" : "players"}`;
  if (!isSeated) return view.status === "playing" ? "This table is full" : "This table has closed";
  if (view.status === "error") return "The game hit a fault and has stopped. The designer has your moves.";
  if (view.status === "ended") return "The game is over";
  if (view.status === "abandoned") {
    const gone = view.seats.findIndex((seat) => seat.has_left);
    return `${gone === view.seat ? "You" : view.seats[gone]?.name} left the game`;
  }
  const mover = view.seats[view.to_move];
  return isYours ? "Your move" : mover.is_bot ? "A bot is thinking…" : `Waiting for ${mover.name}`;
}

function seatChip(seat, number) {
  const note = number === view.seat ? "you" : seat.is_bot ? "bot" : seat.is_away ? "away" : "";
  const className = !seat.name ? "empty" : number === view.to_move ? "moving" : "";
  const label = element("small", {}, `Seat ${number}${note && ` · ${note}`}`);
  return element("li", { className }, label, seat.name ?? "Empty");
}

function showBoard() {
  // Left alone if it is the same, or a finger that is on its way down would miss.
  const now = JSON.stringify([view.link, view.position, view.svg, view.regions]);
  if (now === drawn) return;
  drawn = now;
  $("board").innerHTML = view.svg ?? "";
  const svg = $("board").firstElementChild;
  if (!svg) return;
  const { width, height } = svg.viewBox.baseVal;
  svg.style.setProperty("--aspect", width / height);
  svg.setAttribute("role", "group");
  const texts = [...svg.querySelectorAll("text")].map((text) => [+text.getAttribute("x"), +text.getAttribute("y"), text]);
  const position = view.position;
  svg.append(...view.regions.map((points, region) => {
    const outline = document.createElementNS(svg.namespaceURI, "polygon");
    const label = wordsWithin(points, texts) || `Choice ${region + 1}`;
    const attributes = { class: "region", points: points.join(" "), role: "button", tabindex: 0, "aria-label": label };
    for (const [name, value] of Object.entries(attributes)) outline.setAttribute(name, value);
    outline.onclick = () => {
      if (unanswered) return;
      send({ do: "click", position, region });
      if (unanswered) outline.classList.add("sent");
    };
    outline.onkeydown = (event) => {
      if (event.key !== "Enter" && event.key !== " ") return;
      event.preventDefault();
      outline.onclick();
    };
    return outline;
  }));
}

function wordsWithin(points, texts) {
  const spans = [0, 1].map((axis) => points.map((point) => point[axis])).map((all) => [Math.min(...all), Math.max(...all)]);
  const inside = texts.filter((at) => spans.every(([low, high], axis) => low <= at[axis] && at[axis] <= high));
  return inside.map((at) => at[2].textContent).join(" ");
}

const draftName = () => `playtest draft ${view.link} ${view.seat}`;
const answer = () => ({ rating: +$("rate").elements.rating.value || null, comment: $("comment").value.toWellFormed?.() ?? $("comment").value });

function restoreDraft() {
  const draft = JSON.parse(stored(draftName()) ?? "{}");
  $("rate").reset();
  $("comment").value = draft.comment ?? "";
  if (draft.rating) $("rate").elements.rating.value = draft.rating;
}

function onSubmit(form, act) {
  $(form).onsubmit = (event) => {
    event.preventDefault();
    act();
  };
}

onSubmit("name", () => ask({ do: "name", name: $("own-name").value }));
onSubmit("rate", () => {
  if (answer().rating || answer().comment.trim()) ask({ do: "rate", ...answer() });
  else tell("Pick a number, or write a few words.");
});
$("rate").oninput = () => stored(draftName(), JSON.stringify(answer()));
$("play").onclick = () => ask({ do: "open", invite: false });
$("invite").onclick = () => ask({ do: "open", invite: true });
$("sit").onclick = () => ask({ do: "sit" });
$("start").onclick = () => ask({ do: "start" });
$("again").onclick = () => (location.hash = "");
$("leave").onclick = () => {
  if (view.status === "waiting") {
    send({ do: "leave" });
    location.hash = "";
  } else if (confirm("Leave for good? That ends the game for everyone at this table.")) send({ do: "leave" });
};
$("forget").onclick = () => {
  if (view.games.length && !confirm(`${view.name} will not be able to finish their games. Go on?`)) return;
  stored(KEY, (key = ""));
  $("name").reset();
  visit();
};
$("copy").onclick = () => {
  $("link").select();
  // The newer clipboard is not offered to a page on plain HTTP.
  tell(document.execCommand("copy") ? "The link is copied." : "Copy the link that is selected.");
};
addEventListener("hashchange", visit);
PHONE.addEventListener("change", visit);
document.addEventListener("visibilitychange", () => document.hidden || visit());

key = stored(KEY) ?? "";
connect();
