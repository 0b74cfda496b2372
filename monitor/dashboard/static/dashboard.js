// Refreshes a page in place, and sends its forms without leaving it. Every page works without this.
"use strict";

const live = document.getElementById("live");
const stale = document.getElementById("stale");
const toast = document.getElementById("toast");
let newestRequest = 0;
let sending = 0;
let pressing = false;
let updatedAt = new Date();
let toastTimer;

function inUse(part) {
  const typing = [...part.querySelectorAll("[name=note]")].some(
    (note) => note.value || note === document.activeElement,
  );
  const selection = getSelection();
  return typing || (!selection.isCollapsed && selection.containsNode(part, true));
}

// Swaps the parts that changed. One in use stays as it is, unless it is the one just `acted` on.
function patch(fresh, acted) {
  for (const field of fresh.querySelectorAll("details[id], input[id]")) {
    const old = document.getElementById(field.id);
    if (old?.open) field.open = true;
    if (old?.value) field.value = old.value;
  }
  const isHeld = (part) => part !== acted && inUse(part);
  const wanted = [...fresh.children].map((part) => {
    const old = document.getElementById(part.id);
    return old && (isHeld(old) || old.isEqualNode(part)) ? old : part;
  });
  const focused = document.activeElement;
  const focusedPart = focused.closest("#live > *");
  for (const old of [...live.children]) {
    const isReplaced = old === acted || wanted.some((part) => part.id === old.id);
    const isOpen = !isReplaced && old.querySelector("details[open]");
    if (!wanted.includes(old) && !isHeld(old) && !isOpen) old.remove();
  }
  let next = null;
  for (const part of wanted.reverse()) {
    const isMisplaced = next && part.compareDocumentPosition(next) & Node.DOCUMENT_POSITION_PRECEDING;
    if (part.parentNode !== live || (isMisplaced && !isHeld(part))) live.insertBefore(part, next);
    next = part;
  }
  if (focusedPart && !focused.isConnected) {
    const controls = document.getElementById(focusedPart.id)?.querySelectorAll(focused.tagName) ?? [];
    [...controls].find((each) => each.textContent === focused.textContent)?.focus({ preventScroll: true });
  }
}

// Throws with a sentence for the reader.
async function load(url, options, acted) {
  const request = ++newestRequest;
  const response = await fetch(url, { ...options, signal: AbortSignal.timeout(20_000) }).catch(() => {
    throw new Error("The dashboard does not answer.");
  });
  const page = new DOMParser().parseFromString(await response.text(), "text/html");
  if (page.getElementById("sign-in")) throw new Error("You are signed out. Reload the page to sign in.");
  if (response.status === 503) throw new Error("The database is not available.");
  if (!response.ok) throw new Error(page.getElementById("advice")?.textContent ?? response.statusText);
  if (request !== newestRequest || (pressing && !options)) return;
  patch(page.getElementById("live"), acted);
  document.title = page.title;
  stale.hidden = true;
  updatedAt = new Date();
}

async function refresh() {
  try {
    if (!sending) await load(location.href);
  } catch (error) {
    stale.textContent = `Not updated since ${updatedAt.toLocaleTimeString()}. ${error.message}`;
    stale.hidden = false;
  }
  setTimeout(refresh, live.dataset.refresh * 1000);
}

function say(words, undo) {
  toast.firstChild.textContent = words;
  toast.lastChild.onclick = undo;
  toast.lastChild.hidden = !undo;
  toast.hidden = false;
  clearTimeout(toastTimer);
  toastTimer = setTimeout(() => (toast.hidden = true), 8000);
}

async function send(url, body, done, acted) {
  sending++;
  try {
    await load(url, { method: "POST", body }, acted);
    const wasResolved = body.get("action") === "resolve";
    body.set("action", "reopen");
    say(done, wasResolved ? () => send(url, body, "Open again.") : null);
  } catch (error) {
    say(`Not saved. ${error.message}`, null);
  } finally {
    sending--;
  }
}

live?.addEventListener("submit", (event) => {
  event.preventDefault();
  const form = event.target;
  const body = new URLSearchParams(new FormData(form, event.submitter));
  send(form.getAttribute("action"), body, form.dataset.done, form.closest("#live > *"));
});

// The next case takes a resolved one's place, where the second half of a double click would land.
live?.addEventListener("click", (event) => {
  if (event.detail > 1 && event.target.closest("button")) event.preventDefault();
});
addEventListener("pointerdown", () => (pressing = true));
for (const end of ["pointerup", "pointercancel", "blur"]) addEventListener(end, () => (pressing = false));
if (live?.dataset.refresh) setTimeout(refresh, live.dataset.refresh * 1000);

const filters = document.querySelector(".filters");
filters?.addEventListener("change", (event) => {
  if (event.target.name === "watch") {
    for (const select of filters.querySelectorAll("[name=topic], [name=lang]")) select.value = "";
  }
  if (event.target.matches("select")) filters.requestSubmit();
});
filters?.addEventListener("formdata", ({ formData }) => {
  for (const [name, value] of [...formData]) if (!value) formData.delete(name);
});

// The link that `serve` prints carries the token after a #, which is never sent to a server or a log.
const signIn = document.getElementById("sign-in");
if (signIn && location.hash.startsWith("#token=")) {
  signIn.elements.token.value = decodeURIComponent(location.hash.slice("#token=".length));
  history.replaceState(null, "", location.pathname + location.search);
  signIn.submit();
}
