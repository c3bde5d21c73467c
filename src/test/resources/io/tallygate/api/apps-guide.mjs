// Uses the examples of docs/apps.md as an app would. AppsGuideTest runs one scenario at a time.
// Arguments: the scenario, the gateway's URL, and a good and an expired token of the user who has
// the scenario's name.
import assert from "node:assert/strict";
import { webcrypto } from "node:crypto";
import * as guide from "./guide.mjs";

const [scenario, url, token, expiredToken] = process.argv.slice(2);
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
};

await scenarios[scenario]();
process.exit(0);
