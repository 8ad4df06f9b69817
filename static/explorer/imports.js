// The drop zone. An import is one file, so a folder or several files are put in a zip first.

import { zip } from "./zip.js";

const zone = document.querySelector("[data-drop-zone]");
const form = zone.closest("form");
const input = form.elements.file;
const chosen = zone.querySelector("[data-chosen]");
const bar = zone.querySelector("progress");

// Pictures are most of an export's size.
const isWanted = ({ path, file }) => !/(^|\/)(\.|node_modules\/)/.test(path) && !/^(image|audio|video)\//.test(file.type);

async function* filesIn(entry, folder = "") {
  if (entry.isFile) {
    yield { path: folder + entry.name, file: await new Promise((resolve, reject) => entry.file(resolve, reject)) };
    return;
  }
  const reader = entry.createReader();
  const next = () => new Promise((resolve, reject) => reader.readEntries(resolve, reject));
  for (let some = await next(); some.length; some = await next()) {
    for (const inner of some) yield* filesIn(inner, `${folder}${entry.name}/`);
  }
}

async function asOneFile(files) {
  const [top, ...below] = files[0].path.split("/");
  if (files.length === 1 && !below.length) return files[0].file;
  const isOneFolder = files.every(({ path }) => path.startsWith(`${top}/`));
  const inside = files.map(({ path, file }) => ({ path: isOneFolder ? path.slice(top.length + 1) : path, file }));
  return new File(await zip(inside.filter(isWanted)), `${isOneFolder ? top : "files"}.zip`);
}

async function choose(gathering) {
  const buttons = form.querySelectorAll("button");
  const transfer = new DataTransfer();
  for (const button of buttons) button.disabled = true;
  chosen.textContent = "Reading…";
  try {
    const files = await gathering;
    if (files.length) transfer.items.add(await asOneFile(files));
    chosen.textContent = transfer.files[0]?.name ?? "There are no files there";
  } catch (error) {
    chosen.textContent = `That cannot be read: ${error.message}`;
  }
  input.files = transfer.files;
  for (const button of buttons) button.disabled = false;
}

input.multiple = true;
zone.addEventListener("change", ({ target }) => {
  choose([...target.files].map((file) => ({ path: file.webkitRelativePath || file.name, file })));
});

async function dropped(items) {
  // The items are gone once this function first waits.
  const taken = [...items].filter(({ kind }) => kind === "file").map((item) => [item.webkitGetAsEntry(), item.getAsFile()]);
  const files = [];
  for (const [entry, file] of taken) {
    if (entry?.isDirectory) files.push(...(await Array.fromAsync(filesIn(entry))));
    else files.push({ path: file.name, file });
  }
  return files;
}

// Anywhere on the page will do: a near miss would otherwise open the file in its place.
for (const type of ["dragover", "dragleave", "drop"]) {
  document.addEventListener(type, (event) => {
    event.preventDefault();
    zone.classList.toggle("over", type === "dragover");
    if (type === "drop") choose(dropped(event.dataTransfer.items));
  });
}

form.addEventListener("htmx:xhr:progress", ({ detail: { loaded, total } }) => {
  if (total) Object.assign(bar, { hidden: false, value: loaded / total });
});
form.addEventListener("htmx:afterRequest", () => (bar.hidden = true));
