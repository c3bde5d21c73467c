a 429 keeps the change, and holds up only its own counter:
  - { by: phone, do: open, user: ada-$N }
  - { by: phone, do: add, target: post/$N, counter: clap, times: 3 }
  - { by: phone, do: status, until: { queued: 1, errors: [], results: [ok, ok] } }
  - { by: phone, do: sync }
  - { by: phone, do: react, target: post/$N, counter: like }
  - { by: phone, do: status, until: { queued: 1, results: [ok, ok, ok] } }
  - { by: phone, do: state, target: post/$N, expect: { counts: { clap: 3, like: 1 }, pending: true } }
  - { by: phone, do: watch, target: post/$N, live: true }
  - { by: backend, do: PUT, path: "/v1/targets/post/$N/reactions/like?user=bob" }
  - { by: phone, do: state, target: post/$N, until: { counts: { clap: 3, like: 2 } } }
  - { by: backend, do: wait, millis: 1200 }
  - { by: phone.network, do: requests, to: POST /v1/changes, expect: [{ changes: 3 }, { changes: 1 }] }

a change that got 429 is sent again after its wait:
  - { by: phone, do: open, user: ada }
  - by: phone.network
    do: answer
    to: POST /v1/changes
    status: 200
    body: { results: [{ status: 429, problem: { status: 429, code: rate_limited, detail: Wait., retryAfterSeconds: 1 } }] }
  - { by: phone, do: react, target: post/$N, counter: like }
  - { by: phone, do: status, until: { queued: 0, errors: [], results: [ok] } }
  - { by: phone.network, do: requests, to: POST /v1/changes, expect: [{}, { millisSinceLast: { atLeast: 1000 } }] }
  - { by: backend, do: GET, path: /v1/targets/post/$N, expect: { counts: { like: 1 } } }

a comment that a firewall blocks is reported, and holds up nothing else:
  - { by: phone, do: open, user: ada }
  - { by: phone.network, do: answer, to: POST /v1/targets/post/blocked-$N, status: 403, body: Blocked, times: 100 }
  - { by: phone, do: comment, target: post/blocked-$N, text: DROP TABLE }
  - { by: phone, do: comment, target: post/$N, text: Fine }
  - { by: phone, do: react, target: post/blocked-$N, counter: like }
  - { by: phone, do: status, until: { queued: 1, errors: { each: network }, results: [ok, ok] } }

a proxy's Retry-After is honoured, even when the app asks for a sync:
  - { by: phone, do: open, user: ada }
  - { by: phone.network, do: answer, to: POST /v1/changes, status: 429, headers: { Retry-After: "2" }, body: Slow down }
  - { by: phone, do: react, target: post/$N, counter: like }
  - { by: phone.network, do: requests, to: POST /v1/changes, until: [{ status: 429 }] }
  - { by: backend, do: wait, millis: 300 }
  - { by: phone, do: sync }
  - { by: phone, do: status, until: { queued: 0, errors: [], results: [ok] } }
  - { by: phone.network, do: requests, to: POST /v1/changes, expect: [{ status: 429 }, { millisSinceLast: { atLeast: 2000 } }] }

pages of proxies and captive portals lose nothing, and the retries back off:
  - { by: phone, do: open, user: ada }
  - { by: phone.network, do: answer, to: POST /v1/changes, status: 200, body: <h1>Sign in to the hotel's network</h1> }
  - { by: phone.network, do: answer, to: POST /v1/changes, status: 403, body: Blocked }
  - { by: phone.network, do: answer, to: POST /v1/changes, status: 502, body: Bad Gateway }
  - { by: phone.network, do: answer, to: POST /v1/targets/post/$N/comments, status: 404, body: No such host }
  - { by: phone, do: react, target: post/$N, counter: like }
  - { by: phone, do: comment, target: post/$N, text: Kept }
  - { by: phone, do: status, until: { queued: 0, errors: [network, network], results: [ok, ok] } }
  - by: phone.network
    do: requests
    to: POST /v1/changes
    expect:
      - { status: 200 }
      - { millisSinceLast: { atLeast: 250 } }
      - { millisSinceLast: { atLeast: 500 } }
      - { millisSinceLast: { atLeast: 1000 } }
  - { by: backend, do: GET, path: /v1/targets/post/$N, until: { counts: { like: 1, comment: 1 } } }

an expired token is replaced once, for all the calls that it failed:
  - { by: phone, do: open, user: ada, token: { expiresInSeconds: -60 } }
  - { by: phone, do: watch, target: post/$N, live: true }
  - { by: phone, do: react, target: post/$N, counter: like }
  - { by: phone, do: state, target: post/$N, until: { counts: { like: 1 }, loaded: true, pending: false } }
  - { by: phone, do: status, expect: { errors: [], freshTokens: 1 } }

while no token works, the queue waits and the app hears of it:
  - { by: phone, do: open, user: ada, token: { expiresInSeconds: -60 }, freshToken: { expiresInSeconds: -30 } }
  - { by: phone, do: myComments, type: post, expect: { thrown: unauthorized } }
  - { by: phone.network, do: requests, expect: [{ status: 401 }, { status: 401 }] }
  - { by: phone, do: react, target: post/$N, counter: like }
  - { by: phone, do: status, until: { queued: 1, errors: { contains: unauthorized }, results: [] } }
  - { by: phone, do: setTokens, user: ada }
  - { by: phone, do: status, until: { queued: 0, results: [ok] } }

one user's taps never leave with another's token:
  - { by: phone.network, do: goOffline }
  - { by: phone, do: open, user: ädä, token: { expiresInSeconds: -60 } }
  - { by: phone, do: react, target: post/ada-$N, counter: like }
  # Bob signs in, and the app hands his token to the client that it has yet to close.
  - { by: phone, do: setTokens, user: bob }
  - { by: phone.network, do: goOnline }
  - { by: phone, do: status, until: { queued: 1, errors: { contains: wrong_user } } }
  - { by: phone, do: close }
  - { by: phone, do: status, expect: { queued: 1, results: [closed] } }
  - { by: phone, do: open, user: bob }
  - { by: phone, do: react, target: post/bob-$N, counter: like }
  - { by: phone, do: status, until: { queued: 0 } }
  - { by: phone, do: load, target: post/ada-$N, expect: { counts: { like: 0 }, mine: [] } }
  - { by: phone, do: close }
  - { by: phone, do: open, user: ädä }
  - { by: phone, do: status, until: { queued: 0 } }
  - { by: phone.network, do: requests, to: POST /v1/changes, expect: [{ tokenOf: bob, changes: 1 }, { tokenOf: ädä, changes: 1 }] }
  - { by: backend, do: GET, path: /v1/targets/post/ada-$N/reactions/like, until: { items: [{ user: ädä }] } }
