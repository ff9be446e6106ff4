// Jupyter drops the connection on a message of over 10 MB, so a file goes in pieces.
const PIECE_BYTES = 1_000_000;

export default {
  render({ model, el }) {
    const button = Object.assign(document.createElement("button"), {
      className: "jupyter-widgets jupyter-button widget-upload",
      textContent: "↑ Upload",
      title: model.get("about"),
    });
    button.style.width = "auto";
    const chooser = Object.assign(document.createElement("input"), { type: "file", accept: model.get("accept") });
    button.onclick = () => chooser.click();
    chooser.onchange = async () => {
      const [file] = chooser.files;
      if (!file) return;
      const { name, size } = file;
      button.disabled = true;
      try {
        if (size > model.get("most_bytes")) return model.send({ name, size });
        const content = await file.arrayBuffer();
        for (let start = 0; start < size || start == 0; start += PIECE_BYTES) {
          model.send({ name, size, start }, undefined, [content.slice(start, start + PIECE_BYTES)]);
        }
      } catch (error) {
        model.send({ name, size, failure: error.message });
      } finally {
        button.disabled = false;
        chooser.value = ""; // so that the same file can be chosen again
      }
    };
    el.append(button);
  },
};
