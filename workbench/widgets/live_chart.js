export default {
  render({ model, el }) {
    const image = Object.assign(document.createElement("img"), { className: "wb-chart", draggable: false });
    image.style.cssText = "display: block; max-width: 100%; cursor: crosshair; border-radius: 6px";
    image.onload = () => (image.width = image.naturalWidth / 2); // drawn at twice its size
    image.onclick = ({ clientX, clientY }) => {
      const box = image.getBoundingClientRect();
      model.send({ x: (clientX - box.left) / box.width, y: (clientY - box.top) / box.height });
    };
    const show = () => {
      URL.revokeObjectURL(image.src);
      image.src = URL.createObjectURL(new Blob([model.get("png")], { type: "image/png" }));
      image.alt = model.get("alt");
    };
    show();
    model.on("change:png", show);
    el.append(image);
    return () => URL.revokeObjectURL(image.src);
  },
};
