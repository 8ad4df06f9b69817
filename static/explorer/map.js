// Pointing at either end of the map brings out its lines.

const map = document.querySelector(".map");

function point({ target, type }) {
  const end = type.endsWith("out") ? null : target.closest("[data-end]")?.dataset.end;
  for (const line of map.querySelectorAll("[data-ends]")) {
    line.classList.toggle("faint", Boolean(end) && !line.dataset.ends.split(" ").includes(end));
  }
}

for (const type of ["pointerover", "pointerout", "focusin", "focusout"]) map?.addEventListener(type, point);
