// Mends three faults of JupyterLab's widgets: an error in place of a saved picture, a slow start that leaves a widget
// deaf, and closed widgets that are never freed.
// It is written as the container that JupyterLab's builder would make, and needs no build.
(() => {
  const WIDGET = "application/vnd.jupyter.widget-view+json";
  const PATIENCE_MS = 1500; // a busy or absent kernel may never answer
  const LOADING_MS = 60_000;
  let shared;

  async function showSaved(rendermime, renderer, output, words) {
    const kind = rendermime.preferredMimeType(output.data, "ensure"); // only what is safe in any notebook
    const saved = kind && rendermime.createRenderer(kind); // a result's buttons leave nothing to show
    if (saved) await saved.renderModel(output);
    if (renderer.isDisposed || renderer.widgets.length) return;
    const note = Object.assign(document.createElement("div"), { className: "wb-saved-note", textContent: words });
    note.style.cssText = "color: var(--jp-ui-font-color2); font-size: var(--jp-ui-font-size1)";
    renderer.removeClass("jupyter-widgets");
    renderer.node.replaceChildren(...(saved ? [note, saved.node] : [])); // the widget's renderer empties this if the widget comes
  }

  // JupyterLab picks one renderer for an output, and never falls back: a widget whose kernel is gone shows an error,
  // though its picture is saved beside it. This shows the picture, and leaves the notebook as it is.
  function fallBack(rendermime, renderer) {
    const render = renderer.renderModel.bind(renderer);
    renderer.renderModel = async (output) => {
      const show = (words) => showSaved(rendermime, renderer, output, words);
      const waiting = setTimeout(() => show("As it was when the cell ran. Waiting for the kernel…"), PATIENCE_MS);
      try {
        await render(output);
      } finally {
        clearTimeout(waiting);
      }
      if (!renderer.node.textContent.endsWith("model not found")) return;
      // On a busy machine the widget's renderer gives up just as a reloaded page gets its models back.
      const manager = await renderer._manager?.promise;
      if (manager?.has_model(output.data[WIDGET].model_id)) {
        renderer.removeClass("jupyter-widgets");
        await render(output);
      } else {
        await show("As it was when the cell ran. Run the cell to bring it to life.");
      }
    };
  }

  function watch({ content: { rendermime } }) {
    const create = rendermime.createRenderer.bind(rendermime);
    rendermime.createRenderer = (kind) => {
      const renderer = create(kind);
      if (kind == WIDGET && renderer.widgets) fallBack(rendermime, renderer);
      return renderer;
    };
  }

  // anywidget gives a model 2 s to load its script. If the page is too busy for that, the model drops every message
  // for ever after. The limit is a constant, so the timer that it asks for is swapped for a longer one.
  function startPatiently(model, start) {
    const { timeout } = AbortSignal, limit = new AbortController();
    const timer = setTimeout(() => limit.abort(), LOADING_MS);
    model.once("destroy", () => clearTimeout(timer)); // to close before loading is no failure
    AbortSignal.timeout = () => limit.signal;
    try {
      start();
    } finally {
      AbortSignal.timeout = timeout;
    }
  }

  // JupyterLab's kernel keeps a listener for each comm that it ever had, and so the comm's model, views and pixels.
  function letGoWhenClosed(model) {
    const { comm } = model;
    model.once("comm:close", () => {
      comm.on_msg(ignore);
      comm.on_close(ignore);
    });
  }

  function ignore() {}

  // Backbone calls `preinitialize` on every new model, before the `initialize` of its own class.
  function mend({ WidgetModel }) {
    WidgetModel.prototype.preinitialize = function (state) {
      const { initialize } = this, isOurs = state?._anywidget_id?.startsWith("workbench.");
      this.initialize = function (...given) {
        const start = () => initialize.apply(this, given);
        isOurs ? startPatiently(this, start) : start();
        if (this.comm) letGoWhenClosed(this);
      };
    };
  }

  async function activate(app) {
    app.docRegistry.addWidgetExtension("Notebook", { createNew: watch });
    for (const base of Object.values(shared?.["@jupyter-widgets/base"] ?? {})) mend((await base.get())());
  }

  const plugin = { id: "workbench-pictures:plugin", autoStart: true, activate };
  (window._JUPYTERLAB ??= {})["workbench-pictures"] = {
    init: (scope) => void (shared = scope),
    get: async () => () => ({ __esModule: true, default: plugin }),
  };
})();
