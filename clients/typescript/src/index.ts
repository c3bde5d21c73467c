export { type Options, Tallygate } from "./client.js";
export { type ClientErrorCode, type ErrorCode, type GatewayErrorCode, TallygateError } from "./errors.js";
export type {
  Change,
  Comment,
  Counts,
  DailyGain,
  Page,
  PageOptions,
  QueuedComment,
  Ranked,
  RankingOptions,
  Reaction,
  Reactor,
  TargetState,
  User,
  UserComment,
} from "./model.js";
export type { Groups } from "./optimistic.js";
export { browserStorage, memoryStorage, type QueueStorage } from "./storage.js";
export type { SubscribeOptions, Target } from "./target.js";
