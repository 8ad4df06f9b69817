// News, by a short poll while the tab is visible. No connection or server thread is held between polls.

const POLL_MILLISECONDS = 3000;
const MOST_ARRIVALS = 100;
const news = document.getElementById("news");
const badges = [...document.querySelectorAll("[data-count]")];
// The numbers that this page's content already reflects.
const shown = Object.fromEntries([["arrivals", 0], ...badges.map((badge) => [badge.dataset.count, +badge.textContent])]);
const pulse = new URL(news.dataset.pulse, location);
let arrivals = 0;

function isInUse() {
  return document.querySelector("dialog[open], main :is(:focus, .tick :checked, details[open], .htmx-request)");
}

function refresh(name, count) {
  const part = document.querySelector(`[data-live="${name}"]`);
  if (part && count > shown[name]) {
    if (part.hidden) part.hidden = false;
    // Rows must not move under someone's hands. The next poll tries again.
    else if (isInUse()) return;
    else htmx.trigger(part, "news");
  }
  shown[name] = count;
}

function show({ counts, arrived, now }) {
  // A count stops at its limit, so from there it starts again.
  const total = arrivals + arrived;
  if (arrived === MOST_ARRIVALS) {
    arrivals = total;
    pulse.searchParams.set("after", now);
  }
  for (const badge of badges) badge.textContent = counts[badge.dataset.count] || "";
  for (const [name, count] of Object.entries({ ...counts, arrivals: total })) refresh(name, count);
  const words = `${total < MOST_ARRIVALS ? total : "99+"} new memor${total === 1 ? "y" : "ies"}`;
  if (news.textContent !== words) news.textContent = words;
  news.hidden = !total;
}

async function poll() {
  if (document.hidden) return;
  // A missed poll needs no message: the next one makes up for it.
  const reply = await fetch(pulse, { redirect: "manual" }).catch(() => null);
  if (reply?.ok) show(await reply.json());
}

async function keepPolling() {
  await poll().finally(() => setTimeout(keepPolling, POLL_MILLISECONDS));
}

setTimeout(keepPolling, POLL_MILLISECONDS);
document.addEventListener("visibilitychange", poll);
