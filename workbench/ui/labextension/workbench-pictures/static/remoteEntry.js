// JupyterLab picks one renderer for an output, and never falls back: a widget whose kernel is gone shows an error,
// though its picture is saved beside it. This shows the picture, and leaves the notebook as it is.
// It imports nothing, so it is written as the container that JupyterLab's builder would make, and needs no build.
(() => {
  const WIDGET = "application/vnd.jupyter.widget-view+json";
  const PATIENCE_MS = 1500; // a busy or absent kernel may never answer

  async function showSaved(rendermime, renderer, output, words) {
    const kind = rendermime.preferredMimeType(output.data, "ensure"); // only what is safe in any notebook
    if (!kind) return;
    const saved = rendermime.createRenderer(kind);
    await saved.renderModel(output);
    if (renderer.isDisposed || renderer.widgets.length) return;
    const note = Object.assign(document.createElement("div"), { className: "wb-saved-note", textContent: words });
    note.style.cssText = "color: var(--jp-ui-font-color2); font-size: var(--jp-ui-font-size1)";
    renderer.removeClass("jupyter-widgets");
    renderer.node.replaceChildren(note, saved.node); // the widget's renderer empties this if the widget comes
  }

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

  const plugin = {
    id: "workbench-pictures:plugin",
    autoStart: true,
    activate: (app) => void app.docRegistry.addWidgetExtension("Notebook", { createNew: watch }),
  };
  (window._JUPYTERLAB ??= {})["workbench-pictures"] = {
    init() {},
    get: async () => () => ({ __esModule: true, default: plugin }),
  };
})();
