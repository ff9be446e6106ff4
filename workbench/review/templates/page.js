const button = document.getElementById("fold-code");
let folded = false;

function fold(wanted) {
  folded = wanted;
  for (const code of document.querySelectorAll("details.code")) code.open = !folded;
  button.textContent = folded ? "Show all code" : "Fold all code";
}

button.hidden = false;
button.onclick = () => {
  fold(!folded);
  localStorage.setItem("workbench-code-folded", folded);
};
if (localStorage.getItem("workbench-code-folded") === "true") fold(true);
