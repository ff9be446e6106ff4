// All toasts share one element, so that a run of short waits reads as one, and a single short wait shows nothing.
const DELAY_MS = 400;
const LINGER_MS = 300;

function shared() {
  let toast = document.querySelector(".wb-toast");
  if (!toast) {
    toast = Object.assign(document.createElement("div"), { className: "wb-toast", role: "status", users: 0 });
    toast.style.cssText = `position: fixed; right: 24px; bottom: 40px; z-index: 1000; max-width: 520px;
      padding: 10px 14px; border-radius: 6px; pointer-events: none; box-shadow: 0 2px 8px #0006;
      font: 13px/1.45 var(--jp-ui-font-family, sans-serif); font-variant-numeric: tabular-nums;
      color: var(--jp-ui-font-color1, #222);
      background: var(--jp-layout-color2, #eee); border-left: 4px solid var(--jp-brand-color1, #1976d2);`;
    document.body.append(toast);
    toast.animate({ opacity: [0, 1] }, { delay: DELAY_MS, duration: 150, fill: "backwards" });
  }
  return toast;
}

export default {
  initialize({ model }) {
    const toast = shared();
    const show = () => (toast.textContent = model.get("text"));
    model.on("change:text", show);
    show();
    toast.users++;
    return () => setTimeout(() => --toast.users || toast.remove(), LINGER_MS);
  },
};
