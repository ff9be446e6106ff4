export default {
  render({ model }) {
    const asker = Math.random();
    const receive = (message, buffers) => {
      if (message.nudge) return model.send({ asker });
      if (message.asker !== asker) return;
      const href = URL.createObjectURL(new Blob(buffers));
      Object.assign(document.createElement("a"), { href, download: message.name }).click();
      setTimeout(() => URL.revokeObjectURL(href), 60_000);
    };
    model.on("msg:custom", receive);
    model.send({ asker });
    return () => model.off("msg:custom", receive);
  },
};
