const button = document.getElementById("fold-code");
let folded = false;

function fold(wanted) {
  folded = wanted;
  for (const code of document.querySelectorAll("details.code")) code.open = !folded;
  button.textContent = folded ? "Show all code" : "Fold all code";
}

function fit(table) {
  table.classList.add("fits");
  table.classList.toggle("fits", table.offsetWidth <= table.closest(".output, .prose").clientWidth);
}

const fitTables = () => document.querySelectorAll("table[data-labelled]").forEach(fit);
fitTables();
addEventListener("resize", fitTables);
addEventListener("toggle", fitTables, true); // a folded table has no width to measure

button.hidden = false;
button.onclick = () => {
  fold(!folded);
  localStorage.setItem("workbench-code-folded", folded);
};
if (localStorage.getItem("workbench-code-folded") === "true") fold(true);
