// Replaces a cell's code, but only the code that Python last saw: the designer may have typed since.
export default {
  initialize({ model }) {
    function write() {
      const { id, was, now, serial } = model.get("request");
      const cell = model.widget_manager.context?.model.sharedModel.cells.find((each) => each.getId() == id);
      if (!cell || cell.getMetadata("editable") === false) return model.send({ serial, source: null });
      if (was != now && cell.getSource() == was) cell.setSource(now);
      model.send({ serial, source: cell.getSource() });
    }
    model.on("change:request", write);
    write();
  },
};
