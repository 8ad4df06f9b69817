// The focused entry is the chosen one, so that a and r never act on another than the one that is marked.

function choose({ target, type }) {
  if (!target.closest?.(".entries [data-row]")) return;
  for (const row of target.closest(".entries").children) row.ariaCurrent = row.contains(target) ? "true" : null;
  // On a narrow screen the entry is below the list.
  if (type === "click") document.getElementById("entry").scrollIntoView({ block: "nearest" });
}

document.addEventListener("focusin", choose);
document.addEventListener("click", choose);
document.querySelector(".entries [aria-current] [data-row]")?.focus({ preventScroll: true });
