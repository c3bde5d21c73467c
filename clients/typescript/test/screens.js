// Uses the examples of docs/screens.md as an app would. ScreensGuideTest runs one case at a time.
// Arguments: the examples' module, the case, the gateway's URL, a token of the user who has the
// case's name, and a service key.

import assert from "node:assert/strict";
import { setTimeout as sleep } from "node:timers/promises";
import { isDeepStrictEqual } from "node:util";
import { memoryStorage, Tallygate } from "@tallygate/client";

const [examples, user, url, token, serviceKey] = process.argv.slice(2);
const guide = await import(examples);
const id = `${user} 文章/?&+`;
const video = `/v1/targets/video/${encodeURIComponent(id)}`;
const tallygate = new Tallygate({ url, storage: memoryStorage(), user: { id: user, getToken: () => token } });

async function backend(method, path, body) {
  const headers = { Authorization: `Bearer ${serviceKey}` };
  const response = await fetch(url + path, { method, headers, body: JSON.stringify(body) });
  assert(response.ok, await response.text());
}

async function eventually(read, expected) {
  for (let tries = 0; tries < 600 && !isDeepStrictEqual(await read(), expected); tries++) await sleep(50);
  assert.deepEqual(await read(), expected);
}

const cases = {
  async aFeedShowsAFollowAndAnotherUsersLike() {
    await tallygate.target("user", "author").react("follow");
    let card;
    const leave = guide.feedScreen(tallygate, [{ id, author: "author" }], (drawn) => {
      card = [drawn.video.counts.like, drawn.following];
    });

    await eventually(() => card, [0, true]);
    await backend("PUT", `${video}/reactions/like?user=ada`);
    await eventually(() => card, [1, true]);
    leave();
  },

  async aProfileRankingsAndADashboardShowALike() {
    await backend("PATCH", `${video}/metadata`, { owner: user, tags: ["a&b"] });
    await tallygate.target("video", id).react("like");

    await eventually(
      async () => (await guide.profileScreen(tallygate, user, [id])).header.counts.received,
      1,
    );
    await eventually(() => guide.trendingIn(tallygate, "a&b"), [{ id, count: 1 }]);
    await eventually(() => guide.bestIn(tallygate, "a&b"), [{ id, count: 1 }]);
    assert.equal((await guide.likedTab(tallygate)).items[0].id, id);
    const days = await guide.dashboardScreen(tallygate, id, 7);
    assert.deepEqual([days.length, days.reduce((sum, day) => sum + day.likes, 0), days[0].views], [7, 1, 0]);
  },

  async theBestCommentComesFirst() {
    const screen = guide.commentsScreen(tallygate, id);
    const good = await screen.post("god");
    await screen.post("new");
    await screen.edit(good, "good");
    await screen.like(good);

    const page = async () => (await screen.page()).items.map(({ text, mine }) => `${text}: ${mine}`);
    await eventually(page, ["good: like", "new: "]);
    assert.equal((await guide.commentsTab(tallygate)).items.length, 2);
  },

  async aCheckoutSellsOnlyWhatIsPaidFor() {
    const buy = (order, paid) =>
      guide.checkout({ url, serviceKey }, order, "ada", { lamp: 1, bulb: 2 }, async () => paid);
    await backend("PUT", "/v1/targets/item/lamp/counters/stock", { total: 5, maxPerUser: 1 });
    await backend("PUT", "/v1/targets/item/bulb/counters/stock", { total: 5 });

    assert.equal((await buy("1", false)).state, "cancelled");
    assert.equal((await buy("2", true)).state, "confirmed");
    await assert.rejects(buy("3", true), { code: "over_user_limit" });
  },
};

await cases[user]();
await tallygate.close();
