// Dialogs, confirmations, messages and selection. Markup asks for each through data attributes.

const dialog = document.getElementById("dialog");
const notices = document.getElementById("notices");
const sidebar = document.getElementById("sidebar");
const NOTICE_MILLISECONDS = 8000;

function on(type, selector, handle) {
  document.addEventListener(type, (event) => {
    const element = event.target.closest?.(selector);
    if (element) handle(element, event);
  });
}

function paragraph(className, text) {
  return Object.assign(document.createElement("p"), { className, textContent: text });
}

// Messages

function notify(notice) {
  notices.append(notice);
  // An offer to undo stays until it is dismissed: nobody should have to race for it.
  if (!notice.querySelector("button")) setTimeout(() => notice.remove(), NOTICE_MILLISECONDS);
}

function showProblem(source, text, fieldName) {
  const problem = paragraph("problem", text);
  problem.role = "alert";
  const form = source.closest("form:has(.field)");
  if (form) form.prepend(problem);
  else if (dialog.open) dialog.querySelector(".dialog-content").prepend(problem);
  else notify(problem);
  problem.scrollIntoView({ block: "nearest" });
  const field = form?.elements.namedItem(fieldName ?? "");
  if (field instanceof HTMLElement) {
    field.closest("details")?.setAttribute("open", "");
    field.ariaInvalid = "true";
    field.focus();
  }
}

// Adding them again after the load is what makes a screen reader say them.
for (const notice of [...notices.children]) notify(notice);
on("click", "#notices p", (notice) => notice.closest("#notices > *").remove());

on("htmx:beforeRequest", "*", (source, event) => {
  if ("background" in source.dataset) return document.hidden && event.preventDefault();
  for (const problem of document.querySelectorAll(".problem")) problem.remove();
  for (const field of document.querySelectorAll("[aria-invalid]")) field.ariaInvalid = null;
});

on("htmx:responseError", "*", (source, { detail: { xhr } }) => {
  if ("background" in source.dataset) return;
  const isWords = xhr.getResponseHeader("Content-Type")?.startsWith("text/plain");
  const text = isWords ? xhr.responseText : `That did not work (${xhr.status}). Reload the page and try again.`;
  showProblem(source, text, xhr.getResponseHeader("Engram-Field"));
});

on("htmx:sendError", "*", (source) => {
  if (!("background" in source.dataset)) showProblem(source, "Engram cannot be reached. Check that it is running.");
});

// A form that sends files shows how far they have come, unless it has a bar of its own.
on("htmx:xhr:progress", "form[enctype]:not(:has(:not(.form-actions) > progress))", (form, { detail }) => {
  const bar = form.querySelector("progress") ?? Object.assign(document.createElement("progress"), { ariaLabel: "Upload" });
  if (detail.total) bar.value = detail.loaded / detail.total;
  form.querySelector(".form-actions")?.prepend(bar);
});
on("htmx:afterRequest", "form[enctype]", (form) => form.querySelector(".form-actions > progress")?.remove());

// Dialogs

let pageIsStale = false;

on("htmx:afterSwap", "#dialog", (_, { target }) => {
  pageIsStale ||= Boolean(dialog.querySelector("[data-changed]"));
  if (!dialog.open) dialog.showModal();
  if (target === dialog || !dialog.contains(document.activeElement)) {
    const first = dialog.querySelector("[autofocus]") ?? dialog.querySelector(".field :is(input, select, textarea)");
    (first?.checkVisibility() ? first : dialog.querySelector("button")).focus();
  }
});

dialog.addEventListener("close", () => {
  dialog.replaceChildren();
  if (pageIsStale) location.reload();
});

on("click", "[data-open]", (button) => document.getElementById(button.dataset.open).showModal());
on("click", "[data-close]", (button) => (button.closest("dialog") ? button.closest("dialog").close() : history.back()));

on("htmx:confirm", "[hx-confirm]", (source, event) => {
  if (!event.detail.question) return;
  event.preventDefault();
  const box = document.getElementById("confirm");
  const [question, ...detail] = event.detail.question.split(/(?<=\?) /);
  box.querySelector("h2").textContent = question;
  box.querySelector("p").textContent = detail.join(" ");
  box.querySelector("[value=yes]").textContent = (source.querySelector("button") ?? source).textContent.trim();
  box.returnValue = "";
  box.addEventListener("close", () => box.returnValue && event.detail.issueRequest(true), { once: true });
  box.showModal();
});

// Menus

function closeMenus({ target }) {
  for (const menu of document.querySelectorAll("details.menu[open]")) menu.open = menu.contains(target);
}

document.addEventListener("click", closeMenus);
document.addEventListener("focusin", closeMenus);

// Selection

on("change", "form:has([data-tick-all])", (form, { target }) => {
  const all = form.querySelector("[data-tick-all]");
  const boxes = [...form.querySelectorAll(".tick input")];
  if (target === all) for (const box of boxes) box.checked = all.checked;
  const ticked = boxes.filter((box) => box.checked).length;
  all.checked = ticked > 0 && ticked === boxes.length;
  all.indeterminate = ticked > 0 && !all.checked;
  for (const count of form.querySelectorAll("[data-ticked]")) count.textContent = ticked;
});

// Small things

// The settings end the sidebar, where a low window would hide the current one.
if (document.querySelector(".side-settings [aria-current]")) sidebar.scrollTop = sidebar.scrollHeight;

on("click", "[data-toggle-theme]", () => {
  const root = document.documentElement.dataset;
  root.bsTheme = root.bsTheme === "dark" ? "light" : "dark";
  localStorage.setItem("theme", root.bsTheme);
});

on("click", "[data-copy]", async (button) => {
  const input = button.previousElementSibling;
  input.select();
  // Browsers offer the clipboard only on HTTPS and localhost.
  await navigator.clipboard?.writeText(input.value);
  button.querySelector("span").textContent = navigator.clipboard ? "Copied" : "Press Ctrl+C";
});

on("mouseover", "time[datetime]", (time) => (time.title = new Date(time.dateTime).toLocaleString()));
