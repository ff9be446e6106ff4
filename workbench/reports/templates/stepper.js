// Without this script, and on paper, the steps simply follow one another.
for (const stepper of document.querySelectorAll(".stepper")) {
  const slider = stepper.querySelector("input");
  const steps = [...stepper.parentElement.querySelectorAll(".step")];

  // A run that has ended keeps its last board in view.
  steps.forEach((step, index) => {
    [...step.children].forEach((side, column) => {
      if (side.querySelector(".picture")) return;
      const last = steps[index - 1].children[column].querySelector(".picture").cloneNode(true);
      for (const part of last.querySelectorAll("[id]")) part.removeAttribute("id");
      side.append(last);
    });
  });

  const show = () => steps.forEach((step, index) => step.classList.toggle("away", index !== slider.valueAsNumber));
  slider.oninput = show;
  for (const button of stepper.querySelectorAll("button")) {
    button.onclick = () => {
      slider.stepUp(Number(button.dataset.by));
      show();
    };
  }
  stepper.hidden = false;
  show();
}
