import type { Target } from "@tallygate/client";
import { useTarget } from "@tallygate/client/react";

export function LikeButton({ post }: { post: Target }) {
  const { counts, mine } = useTarget(post, { live: true });
  return (
    <button type="button" aria-pressed={mine.includes("like")} onClick={() => post.toggle("like")}>
      ♥ {counts.like ?? 0}
    </button>
  );
}
