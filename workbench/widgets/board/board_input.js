// What the page must do for every board, before ipycanvas and JupyterLab hear of a key or a click.

const DRAG_PIXELS = 6;

const isShortcut = (event) => event.ctrlKey || event.metaKey || event.altKey;
const copyOf = (event) => new event.constructor(event.type, event);

function initialize() {
  const listening = new AbortController();
  const on = (type, selector, capture, handler) =>
    document.body.addEventListener(type, (event) => event.target.closest?.(selector) && handler(event), {
      capture,
      signal: listening.signal,
    });

  // To the notebook, D, D means "delete this cell", and Enter means "type into it". Esc and Shift+Enter still reach it.
  on("keydown", ".wb-panel", false, (event) => {
    const isTheNotebooks = isShortcut(event) || event.key === "Escape" || (event.shiftKey && event.key === "Enter");
    if (!isTheNotebooks) event.stopPropagation();
  });

  // ipycanvas swallows every key, Ctrl+S and Tab too.
  on("keydown", ".wb-canvas", true, (event) => {
    if (!isShortcut(event) && event.key !== "Tab") return;
    event.stopImmediatePropagation();
    if (!event.target.parentElement.dispatchEvent(copyOf(event))) event.preventDefault();
  });

  // A double click is one move: its second press would land on the next position. It counts if it becomes a drag.
  let second;
  on("mousedown", ".wb-canvas", true, (event) => {
    second = event.isTrusted && event.detail % 2 === 0 && event.detail ? event : undefined;
    if (second) event.stopImmediatePropagation();
  });
  on("mousemove", ".wb-draggable", true, (event) => {
    if (!event.buttons) second = undefined;
    if (second && Math.hypot(event.x - second.x, event.y - second.y) > DRAG_PIXELS) {
      second.target.dispatchEvent(copyOf(second));
    }
  });
  on("mouseup", ".wb-canvas", true, () => (second = undefined));

  // A toolbar's menu is a popover: no cell clips it, it opens while the kernel is busy, and a click elsewhere closes it.
  const closeMenus = () => document.querySelectorAll(".wb-menu:popover-open").forEach((menu) => menu.hidePopover());
  on("click", ".wb-more", true, (event) => {
    event.stopPropagation(); // or the widget would cancel the click that opens it
    const more = event.target.closest(".wb-more"), menu = more.nextElementSibling, at = more.getBoundingClientRect();
    const opensUp = at.bottom > innerHeight * 0.6;
    menu.popover = "auto";
    more.popoverTargetElement = menu;
    menu.style.inset = opensUp ? `auto auto ${innerHeight - at.top}px 0` : `${at.bottom}px auto auto 0`;
    menu.style.left = `max(4px, ${at.right}px - var(--wb-menu-width))`;
  });
  on("click", ".wb-menu button", false, ({ target }) => target.closest(".wb-repeatable") || closeMenus());
  on("keydown", "body", true, ({ key }) => key === "Escape" && closeMenus());
  document.addEventListener("wheel", ({ target }) => target.closest?.(".wb-menu") || closeMenus(), {
    passive: true,
    signal: listening.signal,
  });

  return () => listening.abort();
}

export default { initialize };
