// Draws the README's like button into a page of a dev gateway, for the browser test.

import { browserStorage, Tallygate } from "@tallygate/client";
import { StrictMode } from "react";
import { createRoot } from "react-dom/client";
import { LikeButton } from "./LikeButton.js";

const tallygate = new Tallygate({ url: location.origin, storage: browserStorage(), user: { id: "reactor" } });
const root = document.body.appendChild(document.createElement("div"));
root.id = "react";
createRoot(root).render(
  <StrictMode>
    <LikeButton post={tallygate.target("post", "hook-1")} />
    <LikeButton post={tallygate.target("post", "hook-1")} />
    <LikeButton post={tallygate.target("post", "hook-2")} />
  </StrictMode>,
);
