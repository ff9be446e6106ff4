const button = document.getElementById("fold-code");
let folded = true;

function fold(wanted) {
  folded = wanted;
  for (const code of document.querySelectorAll("details.code")) code.open = !folded;
  button.textContent = folded ? "Show all code" : "Fold all code";
}

// Gives each cell the headings above it, so that a narrow screen can show each row as a card.
// A table with no header, or with tables inside it, is left to scroll.
function label(table) {
  const rows = [...table.rows];
  const heads = table.tHead ? [...table.tHead.rows] : rows.slice(0, 1).filter((row) => !row.querySelector("td"));
  if (!heads.length || table.querySelector("table")) return;
  const boxes = new Map([...table.querySelectorAll("th, td")].map((cell) => [cell, cell.getBoundingClientRect()]));
  const headings = heads.flatMap((row) => [...row.cells]).filter((cell) => cell.textContent.trim());
  for (const cell of rows.slice(heads.length).flatMap((row) => [...row.cells])) {
    const x = boxes.get(cell).left + 1, length = cell.textContent.trim().length, next = cell.parentNode.rowIndex + 1;
    const above = headings.filter((heading) => boxes.get(heading).left <= x && x < boxes.get(heading).right);
    cell.dataset.label = [...new Set(above.map((heading) => heading.textContent.trim()))].join(" ");
    if (length > 15) cell.dataset.size = length > 30 ? "long" : "wide"; // chosen
    // A cell that spans several rows is repeated on each of their cards.
    for (const row of rows.slice(next, next + cell.rowSpan - 1)) {
      const again = cell.cloneNode(true);
      again.dataset.repeated = "";
      row.insertBefore(again, [...row.cells].find((other) => boxes.get(other)?.left > x) ?? null);
    }
  }
  for (const row of heads) row.dataset.header = "";
  table.dataset.labelled = "";
}

function fit(table) {
  if (!("labelled" in table.dataset) && table.offsetWidth) label(table);
  table.classList.add("fits");
  table.classList.toggle("fits", table.offsetWidth <= table.closest(".output, .prose").clientWidth);
}

const fitTables = () => document.querySelectorAll("main table").forEach(fit);
fitTables();
addEventListener("resize", fitTables);
addEventListener("toggle", fitTables, true); // a folded table has no width to measure

button.hidden = false;
button.onclick = () => {
  fold(!folded);
  localStorage.setItem("workbench-code-folded", folded);
};
if (localStorage.getItem("workbench-code-folded") === "false") fold(false);
