// The page that `dev` serves at /demo. Its markup is in the gateway's resources, under demo/.

import { browserStorage, Tallygate } from "../src/index.js";
import { find } from "./dom.js";
import { SwitchableNetwork } from "./network.js";
import { createPost } from "./post.js";

const POSTS = {
  sunrise: "Sunrise over the harbour",
  bread: "My first loaf of sourdough",
  cat: "The cat has found the keyboard",
};

// Each window is a user of its own, and stays so across reloads.
const user = new URLSearchParams(location.search).get("user") ?? sessionStorage.getItem("user") ?? newGuest();
sessionStorage.setItem("user", user);
find(document, "#user").textContent = user;

const offline = find<HTMLInputElement>(document, "#offline");
const network = new SwitchableNetwork();
offline.checked = sessionStorage.getItem("offline") === "true";
network.setOffline(offline.checked);

const tallygate = new Tallygate({
  url: location.origin,
  storage: browserStorage(),
  // A real app also gives `getToken`. The `dev` command asks for none.
  user: { id: user },
  fetch: (url, init) => network.fetch(url, init),
  onError: showError,
});

offline.addEventListener("change", () => {
  sessionStorage.setItem("offline", String(offline.checked));
  network.setOffline(offline.checked);
  tallygate.sync();
});

for (const [id, title] of Object.entries(POSTS)) {
  const target = tallygate.target("demo", id);
  find(document, "#feed").append(createPost(target, title, user));
  target.subscribe(showQueue);
}

async function showQueue(): Promise<void> {
  const { length } = await tallygate.queued();
  find(document, "#queue").textContent = length === 0 ? "Nothing is waiting" : `${length} waiting to be sent`;
}

function showError(error: Error): void {
  find(document, "#error").textContent = error.message;
}

function newGuest(): string {
  return `guest-${Math.random().toString(36).slice(2, 7)}`;
}
