// Leaving the editor by accident must not lose what was typed.

const form = document.getElementById("article");
let isUnsaved = false;

form.addEventListener("input", () => (isUnsaved = true));
form.addEventListener("htmx:beforeOnLoad", ({ target, detail }) => {
  if (target === form && detail.xhr.status < 400) isUnsaved = false;
});
addEventListener("beforeunload", (event) => isUnsaved && event.preventDefault());
