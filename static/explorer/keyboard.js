// Shortcuts. A control with data-key="c" or "g m" gets that one, and j and k walk the links marked data-row.

const TYPING = "input:not([type=checkbox], [type=radio]), textarea, select";
let prefix = "";

function step(by) {
  const rows = [...document.querySelectorAll("main [data-row]")];
  const here = document.activeElement.closest(".row-item");
  const index = rows.findIndex((row) => row.closest(".row-item") === here);
  rows[Math.max(0, Math.min(rows.length - 1, index + by))]?.focus();
}

function press(key) {
  // The focused row's own control comes before the page's.
  const scopes = [document.activeElement.closest(".row-item"), document];
  const controls = scopes.flatMap((scope) => [...(scope?.querySelectorAll("[data-key]") ?? [])]);
  const control = controls.find((c) => c.dataset.key === key && (c.checkVisibility() || c.closest("nav")));
  control?.focus();
  if (!control?.matches(TYPING)) control?.click();
  return Boolean(control);
}

function shortcut(key) {
  const keys = prefix + key;
  prefix = keys === "g" ? "g " : "";
  if (keys === "j" || keys === "k") step(keys === "j" ? 1 : -1);
  else if (keys === "x") document.activeElement.closest(".row-item")?.querySelector(".tick input")?.click();
  else return press(keys);
  return true;
}

function escape(target) {
  const menu = document.querySelector("details.menu[open]");
  if (menu) {
    menu.open = false;
    menu.querySelector("summary").focus();
  } else if (target.closest("#search") && !target.value) target.blur();
  else if (!document.querySelector("dialog[open]")) document.getElementById("notices").replaceChildren();
}

document.addEventListener("keydown", (event) => {
  const { key, target } = event;
  if (key === "Enter" && (event.ctrlKey || event.metaKey) && target.form) {
    event.preventDefault();
    target.form.requestSubmit();
  } else if (key === "Escape") escape(target);
  else if (key === "ArrowDown" && target.closest("#search")) step(1);
  else if (event.ctrlKey || event.metaKey || event.altKey) return;
  else if (!target.matches(TYPING) && !document.querySelector("dialog[open]") && shortcut(key)) event.preventDefault();
});
