// Enter sends, and a reply that the model has still to write is fetched as it grows.

const composer = document.querySelector(".composer");
const talk = document.querySelector(".talk");

function showLatest() {
  talk.scrollIntoView({ block: "end", behavior: "instant" });
}

async function* lines(response) {
  const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
  let rest = "";
  for (let part = await reader.read(); !part.done; part = await reader.read()) {
    const whole = (rest + part.value).split("\n");
    rest = whole.pop();
    yield* whole;
  }
}

async function write(form) {
  const reply = form.closest(".reply");
  delete form.dataset.write;
  reply.ariaBusy = "true";
  try {
    const response = await fetch(form.action, { method: "POST", body: new URLSearchParams(new FormData(form)) });
    for await (const line of lines(response)) {
      const isFollowing = talk.getBoundingClientRect().bottom < innerHeight + 80;
      reply.innerHTML = JSON.parse(line); // The server's template has escaped every word.
      htmx.process(reply);
      if (isFollowing) showLatest();
    }
  } catch {
    // Said below, since a stream can also end early without an error.
  }
  const unfinished = reply.querySelector(".writing");
  if (unfinished) Object.assign(unfinished, { className: "problem", textContent: "The reply broke off. Reload the page." });
  reply.ariaBusy = null;
}

function catchUp() {
  for (const form of document.querySelectorAll("[data-write]")) write(form);
  if (document.querySelector(".turn")) showLatest();
}

composer?.addEventListener("keydown", (event) => {
  if (event.key !== "Enter" || event.shiftKey || event.ctrlKey || event.metaKey || event.isComposing) return;
  event.preventDefault();
  composer.requestSubmit();
});

composer?.addEventListener("htmx:afterRequest", ({ detail }) => {
  if (!detail.successful) return;
  const { message } = composer.elements;
  // What was typed while the request was under way stays.
  message.value = message.value.replace(detail.requestConfig.formData.get("message"), "");
  message.focus();
  catchUp();
});

catchUp();
