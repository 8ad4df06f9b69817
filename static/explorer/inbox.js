// The focused entry is the chosen one, so that a and r never act on another than the one that is marked.

const entries = document.querySelector(".entries");

function choose({ target }) {
  if (!target.closest("[data-row]")) return;
  for (const row of entries.children) row.ariaCurrent = row.contains(target) ? "true" : null;
}

entries?.addEventListener("focusin", choose);
entries?.addEventListener("click", (event) => {
  choose(event);
  // On a narrow screen the entry is below the list.
  if (event.target.closest("[data-row]")) document.getElementById("entry").scrollIntoView({ block: "nearest" });
});
entries?.querySelector("[aria-current] [data-row]")?.focus({ preventScroll: true });
