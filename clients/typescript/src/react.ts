import { useCallback, useSyncExternalStore } from "react";
import type { TargetState } from "./model.js";
import type { SubscribeOptions, Target } from "./target.js";

/**
 * Returns a target's state, and renders the component again when it changes. The targets of all the
 * components that mount together are read in one call. The `Target` may be made anew in each render.
 */
export function useTarget(target: Target, { live = false }: SubscribeOptions = {}): TargetState {
  const { client, type, id } = target;
  const subscribe = useCallback(
    (onChange: () => void) => client.target(type, id).subscribe(onChange, { live }),
    [client, type, id, live],
  );
  const getState = () => target.state;
  return useSyncExternalStore(subscribe, getState, getState);
}
