two devices see each other's taps, and catch up after a lost connection:
  - { by: phone, do: open, user: ada }
  - { by: tablet, do: open, user: bob }
  - { by: phone, do: watch, target: post/$N, live: true }
  - { by: tablet, do: watch, target: post/$N, live: true }
  - { by: phone.network, do: requests, to: STREAM, until: [{ status: 200 }] }
  - { by: tablet, do: react, target: post/$N, counter: like }
  - { by: phone, do: state, target: post/$N, until: { counts: { like: 1 }, mine: [] } }
  - { by: phone, do: react, target: post/$N, counter: like }
  - { by: tablet, do: state, target: post/$N, until: { counts: { like: 2 }, mine: [like] } }
  - { by: phone.network, do: goOffline }
  - { by: backend, do: PUT, path: "/v1/targets/post/$N/reactions/like?user=cy" }
  - { by: phone.network, do: goOnline }
  - { by: phone, do: state, target: post/$N, until: { counts: { like: 3 }, mine: [like] } }
  - { by: phone, do: unwatch }
  - { by: phone.network, do: requests, to: STREAM, until: { each: { open: false } } }

a delayed event does not undo a tap:
  - { by: phone, do: open, user: ada }
  - { by: phone.network, do: holdReply, to: STREAM }
  - { by: phone, do: watch, target: post/$N, live: true }
  - { by: phone, do: state, target: post/$N, until: { loaded: true } }
  - { by: phone.network, do: requests, to: STREAM, until: [{ status: 200 }] }
  # The stream's first event, with no likes, is now on its way.
  - { by: phone.network, do: holdReply, to: POST /v1/changes }
  - { by: phone, do: react, target: post/$N, counter: like }
  - { by: phone.network, do: requests, to: POST /v1/changes, until: [{ status: 200 }] }
  - { by: phone.network, do: release, to: POST /v1/changes }
  - { by: phone, do: status, until: { results: [ok] } }
  - { by: phone.network, do: release }
  - { by: backend, do: PUT, path: "/v1/targets/post/$N/reactions/like?user=bob" }
  - { by: phone, do: seen, target: post/$N, counter: like, until: [0, 1, 2] }

a stream outlasts its token, and shows a target being hidden and coming back:
  - { by: phone, do: open, user: ada, token: { expiresInSeconds: 4 } }
  - { by: phone, do: watch, target: post/$N, live: true }
  - { by: phone, do: status, until: { freshTokens: 1 } }
  - { by: backend, do: PATCH, path: /v1/targets/post/$N/metadata, body: { state: hidden } }
  - { by: phone, do: state, target: post/$N, until: { loaded: false, error: unknown_target } }
  - { by: backend, do: PATCH, path: /v1/targets/post/$N/metadata, body: { state: open } }
  - { by: backend, do: PUT, path: "/v1/targets/post/$N/reactions/like?user=bob" }
  - { by: phone, do: state, target: post/$N, until: { counts: { like: 1 }, loaded: true, error: null } }

counts stay live where fetch cannot stream:
  - { by: phone, do: open, user: ada, streaming: false }
  - { by: phone, do: watch, target: post/$N, live: true }
  - { by: phone, do: state, target: post/$N, until: { loaded: true } }
  - { by: backend, do: PUT, path: "/v1/targets/post/$N/reactions/like?user=bob" }
  - { by: phone, do: state, target: post/$N, until: { counts: { like: 1 } } }
  - { by: phone.network, do: requests, to: STREAM, expect: [], only: TYPESCRIPT }

a type that the gateway lacks fails only its own targets:
  - { by: phone, do: open, user: ada }
  - { by: phone, do: watch, targets: [post/$N, reel/$N], live: true }
  - { by: phone, do: state, target: reel/$N, until: { error: unknown_type } }
  - { by: phone, do: state, target: post/$N, until: { loaded: true, error: null } }
  - { by: backend, do: PUT, path: "/v1/targets/post/$N/reactions/like?user=bob" }
  - { by: phone, do: state, target: post/$N, until: { counts: { like: 1 } } }
