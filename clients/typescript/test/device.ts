// Plays one device of a scenario. See clients/scenarios/README.md.

import { createInterface } from "node:readline";
import { Tallygate, TallygateError, type Target, type TargetState } from "../src/index.js";
import { fileStorage } from "../src/node.js";

interface Step {
  do: keyof typeof actions;
  url: string;
  directory: string;
  user?: string;
  token: string;
  freshToken: string;
  clockErrorSeconds?: number;
  maxQueued?: number;
  streaming?: boolean;
  target: string;
  targets?: string[];
  type: string;
  counter: string;
  live?: boolean;
  times?: number;
  text: string;
  comment: string;
  parent?: string;
  order?: "top";
  limit?: number;
  cursor?: string;
  tag?: string;
  hours?: number;
  days?: number;
}

const realNow = Date.now;
const stops: (() => void)[] = [];
const seen = new Map<string, TargetState[]>();
const status = { errors: [] as string[], results: [] as string[], freshTokens: 0 };
let client: Tallygate;
let tokens: Step;

function getToken(fresh: boolean): string {
  if (fresh) status.freshTokens++;
  return fresh ? tokens.freshToken : tokens.token;
}

function setClock(step: Step): void {
  Date.now = () => realNow() + 1000 * (step.clockErrorSeconds ?? 0);
}

function open(step: Step): void {
  tokens = step;
  setClock(step);
  client = new Tallygate({
    url: step.url,
    storage: fileStorage(step.directory),
    user: step.user === undefined ? undefined : { id: step.user, getToken },
    groups: { post: [["like", "dislike"]] },
    maxQueued: step.maxQueued,
    streaming: step.streaming,
    onError: ({ code }) => status.errors.push(code),
  });
}

function target(name: string): Target {
  const slash = name.indexOf("/");
  return client.target(name.slice(0, slash), name.slice(slash + 1));
}

function show(state: TargetState): object {
  const pendingComments = state.pendingComments.map(({ text }) => text);
  return { ...state, pendingComments, error: state.error?.code ?? null };
}

function watch(step: Step): void {
  for (const name of step.targets ?? [step.target]) {
    const states = seen.get(name) ?? [];
    seen.set(name, states);
    stops.push(target(name).subscribe((state) => states.push(state), { live: step.live }));
  }
}

function write(step: Step, action: (target: Target) => Promise<unknown>): object {
  const targets = (step.targets ?? [step.target]).map(target);
  for (let i = 0; i < (step.times ?? 1); i++) {
    for (const result of targets.map(action)) {
      result.then(
        () => status.results.push("ok"),
        ({ code }: TallygateError) => status.results.push(code),
      );
    }
  }
  return show((targets[0] as Target).state);
}

function countsSeen(step: Step): number[] {
  const counts = (seen.get(step.target) ?? [])
    .filter(({ loaded }) => loaded)
    .map(({ counts }) => counts[step.counter] ?? 0);
  return counts.filter((count, i) => count !== counts[i - 1]);
}

const page = ({ limit, cursor }: Step) => ({ limit, cursor });

const actions = {
  open,
  watch,
  setClock,
  seen: countsSeen,
  close: () => client.close(),
  sync: () => client.sync(),
  unwatch: () => {
    for (const stop of stops) stop();
  },
  setTokens: (step: Step) => {
    tokens = step;
  },
  status: async () => ({ queued: (await client.queued()).length, ...status }),
  toggle: (step: Step) => write(step, (each) => each.toggle(step.counter)),
  react: (step: Step) => write(step, (each) => each.react(step.counter)),
  unreact: (step: Step) => write(step, (each) => each.unreact(step.counter)),
  add: (step: Step) => write(step, (each) => each.add(step.counter)),
  comment: (step: Step) => write(step, (each) => each.comment(step.text, { parent: step.parent })),
  state: (step: Step) => show(target(step.target).state),
  load: async (step: Step) => show(await target(step.target).load()),
  comments: (step: Step) => target(step.target).comments({ ...page(step), order: step.order }),
  getComment: (step: Step) => target(step.target).getComment(step.comment),
  replies: (step: Step) => target(step.target).replies(step.comment, page(step)),
  editComment: (step: Step) => target(step.target).editComment(step.comment, step.text),
  deleteComment: (step: Step) => target(step.target).deleteComment(step.comment),
  reactors: (step: Step) => target(step.target).reactors(step.counter, page(step)),
  history: (step: Step) => target(step.target).history(step.counter, { days: step.days }),
  myReactions: (step: Step) => client.myReactions(step.type, step.counter, page(step)),
  myComments: (step: Step) => client.myComments(step.type, page(step)),
  top: ({ type, counter, limit, tag }: Step) => client.top(type, counter, { limit, tag }),
  trending: ({ type, counter, limit, tag, hours }: Step) =>
    client.trending(type, counter, { limit, tag, hours }),
};

for await (const line of createInterface({ input: process.stdin })) {
  const step: Step = JSON.parse(line);
  try {
    console.log(JSON.stringify((await actions[step.do](step)) ?? null));
  } catch (error) {
    if (!(error instanceof TallygateError)) throw error;
    console.log(JSON.stringify({ thrown: error.code }));
  }
}
