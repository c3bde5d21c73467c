the reads of a screen share one feed, and a failed one is repeated:
  - { by: backend, do: PUT, path: "/v1/targets/user/bob-$N/reactions/follow?user=ada" }
  - { by: phone, do: open, user: ada }
  - { by: phone.network, do: answer, to: GET /v1/targets, status: 502, body: Bad Gateway }
  - { by: phone, do: watch, targets: [post/a-$N, post/b-$N, post/a-$N, user/bob-$N] }
  - { by: phone, do: state, target: user/bob-$N, until: { counts: { follow: 1 }, mine: [follow], error: null } }
  - { by: phone.network, do: requests, expect: [{ targets: 3, status: 502 }, { targets: 3, status: 200 }] }

a long list is read in feeds of 100:
  - { by: phone, do: open, user: ada }
  - { by: phone, do: watch, targets: { prefix: post/$N-, count: 150 } }
  - { by: phone, do: state, target: post/$N-1, until: { loaded: true } }
  - { by: phone, do: state, target: post/$N-150, until: { loaded: true } }
  - { by: phone.network, do: requests, expect: { size: 2, contains: { targets: 100 } } }

an older reply does not undo a newer tap:
  - { by: phone, do: open, user: ada }
  - { by: phone, do: load, target: post/$N }
  - { by: phone.network, do: holdReply, to: GET /v1/targets }
  - { by: phone, do: watch, target: post/$N }
  - { by: phone.network, do: requests, to: GET /v1/targets, until: [{ status: 200 }, { status: 200 }] }
  - { by: phone, do: react, target: post/$N, counter: like }
  - { by: phone, do: status, until: { results: [ok] } }
  - { by: phone.network, do: release }
  - { by: backend, do: wait, millis: 500 }
  - { by: phone, do: state, target: post/$N, expect: { counts: { like: 1 }, mine: [like] } }
  - { by: phone, do: seen, target: post/$N, counter: like, expect: [0, 1] }

the reply to a like does not undo the unlike that followed it:
  - { by: phone, do: open, user: ada }
  - { by: phone, do: watch, target: post/$N }
  - { by: phone, do: state, target: post/$N, until: { loaded: true } }
  - { by: phone.network, do: holdReply, to: POST /v1/changes }
  - { by: phone, do: toggle, target: post/$N, counter: like }
  - { by: backend, do: GET, path: /v1/targets/post/$N, until: { counts: { like: 1 } } }
  - { by: phone, do: toggle, target: post/$N, counter: like }
  - { by: phone.network, do: release }
  - { by: phone, do: status, until: { queued: 0 } }
  - { by: phone, do: seen, target: post/$N, counter: like, expect: [0, 1, 0] }
  - { by: backend, do: GET, path: /v1/targets/post/$N, expect: { counts: { like: 0 } } }

degraded answers do not undo a tap:
  - { by: phone, do: open, user: ada }
  - { by: phone, do: watch, target: post/$N }
  - { by: phone, do: state, target: post/$N, until: { loaded: true } }
  # This is what a gateway may answer while one of its stores is away.
  - by: phone.network
    do: answer
    to: POST /v1/changes
    status: 200
    body: { results: [{ status: 200, target: { type: post, id: $N, counts: { like: 0 }, mine: null, changed: true, degraded: true } }] }
  - by: phone.network
    do: answer
    to: GET /v1/targets
    status: 200
    body: { items: [{ type: post, id: $N, counts: { like: 0 }, mine: [], degraded: true }] }
    times: 100
  - { by: phone, do: react, target: post/$N, counter: like }
  - { by: phone, do: status, until: { results: [ok] } }
  - { by: phone, do: load, target: post/$N, expect: { counts: { like: 1 }, mine: [like] } }
  - { by: phone, do: seen, target: post/$N, counter: like, expect: [0, 1] }
