// Uses the examples of docs/apps.md and docs/screens.md as an app would. AppsGuideTest runs one
// scenario at a time. Arguments: the scenario, the gateway's URL, a good and an expired token of the
// user who has the scenario's name, and a service key.
import assert from "node:assert/strict";
import { webcrypto } from "node:crypto";
import { isDeepStrictEqual } from "node:util";
import * as guide from "./guide.mjs";

const [scenario, url, token, expiredToken, serviceKey] = process.argv.slice(2);
const id = `${scenario} 文章/?&+`;
const network = globalThis.fetch;
const LIKED = { liked: true, count: 1 };
const UNLIKED = { liked: false, count: 0 };
// Browsers have it; Node.js 18 does not.
globalThis.crypto ??= webcrypto;

function newApp(overrides) {
  const items = new Map();
  const storage = { getItem: (key) => items.get(key), setItem: (key, value) => items.set(key, value) };
  return guide.createApp({ url, getToken: async () => token, storage, render() {}, ...overrides });
}

// Lets the next request reach the gateway, then passes its reply through `meddle`.
function onNextReply(meddle) {
  globalThis.fetch = async (...request) => {
    globalThis.fetch = network;
    return meddle(await network(...request));
  };
}

const lose = () => Promise.reject(new TypeError("The network is away"));
const pause = (milliseconds) => new Promise((wake) => setTimeout(wake, milliseconds));

const backend = newApp({ getToken: async () => serviceKey });
const video = `/v1/targets/video/${encodeURIComponent(id)}`;

async function eventually(read, expected) {
  for (let tries = 0; tries < 200 && !isDeepStrictEqual(await read(), expected); tries++) await pause(50);
  assert.deepEqual(await read(), expected);
}

async function onAnotherDevice() {
  const app = newApp();
  await guide.loadFeed(app, [id]);
  return app;
}

async function assertEverywhere(app, button) {
  assert.deepEqual(guide.likeButton(app, id), button);
  assert.deepEqual(guide.likeButton(await onAnotherDevice(), id), button);
}

const scenarios = {
  async theButtonFlipsAtOnceAndIsConfirmed() {
    const app = newApp();
    for (const button of [LIKED, UNLIKED]) {
      guide.tapLike(app, id);
      assert.deepEqual(guide.likeButton(app, id), button);
      await guide.sync(app);
      assert.equal(app.outbox.size, 0);
      await assertEverywhere(app, button);
    }
  },

  async anExpiredTokenIsRenewed() {
    const app = newApp({ getToken: async (renew) => (renew ? token : expiredToken) });
    guide.tapLike(app, id);
    assert.equal(await guide.flush(app), null);
    await assertEverywhere(app, LIKED);
  },

  async aLostReplyCountsOnce() {
    const app = newApp();
    guide.tapLike(app, id);
    guide.countView(app, id);
    onNextReply(lose);
    await guide.sync(app);
    assert.equal(app.outbox.size, 0);
    assert.deepEqual(app.targets.get(id).counts, { like: 1, view: 1 });
  },

  async aRetryPastTheLimitKeepsTheButton() {
    const app = newApp();
    guide.tapLike(app, id);
    for (let i = 0; i < 50; i++) guide.countView(app, id);
    onNextReply(lose);
    await guide.flush(app);
    assert.ok((await guide.flush(app)) > 0);
    assert.equal(app.outbox.size, 51);
    await assertEverywhere(app, LIKED);
  },

  async aProxysUnavailableKeepsTheChange() {
    const app = newApp();
    guide.tapLike(app, id);
    onNextReply(() => new Response("<h1>Away</h1>", { status: 503, headers: { "Retry-After": "7" } }));
    assert.equal(await guide.flush(app), 7);
    assert.equal(app.outbox.size, 1);
    await assertEverywhere(app, LIKED);
  },

  async aRefusedTapFallsBack() {
    const app = newApp();
    guide.tapLike(app, id);
    [...app.outbox.values()][0].at -= 8 * 24 * 3600 * 1000;
    await guide.sync(app);
    await assertEverywhere(app, UNLIKED);
  },

  async aTapDuringAFlushIsNotLost() {
    const app = newApp();
    guide.tapLike(app, id);
    onNextReply((reply) => (guide.tapLike(app, id), reply));
    await guide.sync(app);
    await assertEverywhere(app, UNLIKED);
  },

  async theQueueSurvivesARestartAndYieldsToALaterTap() {
    const phone = newApp();
    guide.tapLike(phone, id);
    guide.countView(phone, id);
    await pause(2);
    const tablet = newApp();
    guide.tapLike(tablet, id);
    guide.tapLike(tablet, id);
    await guide.sync(tablet);

    const restarted = newApp({ storage: phone.storage });
    assert.deepEqual(guide.likeButton(restarted, id), LIKED);
    await guide.sync(restarted);
    await assertEverywhere(restarted, UNLIKED);
    assert.equal(restarted.targets.get(id).counts.view, 1);
  },

  async aSlowFeedDoesNotUndoATap() {
    const app = newApp();
    onNextReply(async (reply) => (guide.tapLike(app, id), await guide.sync(app), reply));
    await guide.loadFeed(app, [id, "other"]);
    await assertEverywhere(app, LIKED);
    assert.deepEqual(app.targets.get("other").counts, { like: 0, view: 0 });
  },

  async likedPostsComeInPages() {
    const app = newApp();
    const ids = Array.from({ length: 25 }, (_, i) => `post ${i}`);
    ids.forEach((each) => guide.tapLike(app, each));
    const headers = { Authorization: `Bearer ${token}`, Prefer: "durable" };
    const body = JSON.stringify({ changes: [...app.outbox.values()] });
    await network(`${url}/v1/changes`, { method: "POST", headers, body });

    const first = await guide.likedPosts(app, scenario);
    const second = await guide.likedPosts(app, scenario, first.next);
    assert.deepEqual([...first.ids, ...second.ids], ids.reverse());
    assert.equal(second.next, null);
  },

  async aFeedAProfileAndADashboardShowALike() {
    const app = newApp();
    await guide.call(backend, "PATCH", `${video}/metadata`, { owner: scenario, tags: ["a&b"] });
    await guide.call(backend, "PATCH", "/v1/targets/video/gone/metadata", { state: "hidden" });
    await guide.call(app, "PUT", `${video}/reactions/like`);
    await guide.call(app, "PUT", "/v1/targets/user/star/reactions/follow");

    const cards = await guide.feedScreen(app, [{ id: "gone", author: "star" }, { id, author: "star" }]);
    assert.deepEqual(cards.map((card) => [card.id, card.video.mine, card.profile.mine]), [[id, ["like"], ["follow"]]]);
    await eventually(async () => (await guide.profileScreen(app, scenario, [id])).header.counts.received, 1);
    for (const ranking of ["trending", "top"]) await eventually(() => guide.bestOfTag(app, ranking, "a&b"), [{ id, count: 1 }]);
    const days = await guide.dashboardScreen(app, id, 7);
    assert.deepEqual([days.length, days.reduce((sum, day) => sum + day.likes, 0), days[0].views], [7, 1, 0]);
  },

  async theBestCommentComesFirst() {
    const app = newApp();
    const good = await guide.postComment(app, id, "god");
    await guide.postComment(app, id, "new");
    await guide.editComment(app, id, good.id, "good");
    await guide.likeComment(app, good.id);

    const page = async () => (await guide.commentsScreen(app, id)).items.map((each) => [each.text, each.mine]);
    await eventually(page, [["good", ["like"]], ["new", []]]);
    assert.deepEqual((await guide.myComments(app, scenario)).items.map((each) => each.target), [id, id]);
  },

  async aLiveScreenRenewsItsTokenAndFollowsALike() {
    const app = newApp({ getToken: async (renew) => (renew ? token : expiredToken) });
    const leaving = new AbortController();
    const seen = [];
    const live = guide.liveScreen(app, [`video/${id}`], (items) => seen.push(items[0].counts.like), leaving.signal);

    await eventually(() => seen, [0]);
    await guide.call(backend, "PUT", `${video}/reactions/like?user=ada`);
    await eventually(() => seen, [0, 1]);
    leaving.abort();
    await live;
  },

  async aCheckoutSellsOnlyWhatIsPaidFor() {
    const buy = (order, paid) => guide.checkout(backend, order, "ada", { lamp: 1, bulb: 2 }, async () => paid);
    await guide.call(backend, "PUT", "/v1/targets/item/lamp/counters/stock", { total: 5, maxPerUser: 1 });
    await guide.call(backend, "PUT", "/v1/targets/item/bulb/counters/stock", { total: 5 });

    assert.equal((await buy("1", false)).state, "cancelled");
    assert.equal((await buy("2", true)).state, "confirmed");
    await assert.rejects(buy("3", true), { code: "over_user_limit" });
  },
};

await scenarios[scenario]();
process.exit(0);
