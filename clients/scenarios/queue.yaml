in airplane mode toggles collapse, and everything leaves in one batch:
  - { by: phone, do: open, user: ada }
  - { by: phone, do: load, target: post/$N }
  - { by: phone.network, do: goOffline }
  - { by: phone, do: toggle, target: post/$N, counter: like, times: 7, expect: { counts: { like: 1 }, mine: [like] } }
  - { by: phone, do: toggle, target: post/even-$N, counter: like, times: 4, expect: { mine: [] } }
  - { by: phone, do: add, target: post/$N, counter: share, times: 2, expect: { counts: { share: 2 } } }
  - { by: phone, do: comment, target: post/$N, text: First, expect: { pendingComments: [First] } }
  - { by: phone, do: comment, target: post/$N, text: Second, expect: { pendingComments: [First, Second] } }
  - { by: phone, do: status, expect: { queued: 6, errors: [], results: [] } }
  - { by: phone.network, do: goOnline }
  - { by: phone, do: status, until: { queued: 0, errors: [], results: { size: 15 } } }
  - { by: phone.network, do: requests, to: POST /v1/changes, expect: [{ changes: 4 }] }
  - { by: backend, do: GET, path: /v1/targets/post/$N, until: { counts: { like: 1, share: 2, comment: 2 } } }
  - { by: backend, do: GET, path: /v1/targets/post/$N/comments, expect: { items: [{ text: Second }, { text: First }] } }

a full queue refuses more, and outlives a crash:
  - { by: phone.network, do: goOffline }
  - { by: phone, do: open, user: ada, maxQueued: 250 }
  - { by: phone, do: unreact, target: post/$N, counter: like }
  - { by: phone, do: add, target: post/$N, counter: share, times: 250, expect: { counts: { share: 249 } } }
  - { by: phone, do: toggle, target: post/$N, counter: like, expect: { mine: [like] } }
  - { by: phone, do: status, expect: { queued: 250, errors: [queue_full], results: [queue_full] } }
  - { by: phone, do: crash }
  - { by: phone, do: open, user: ada, maxQueued: 250 }
  - { by: phone, do: state, target: post/$N, until: { counts: { like: 1, share: 249 }, mine: [like], pending: true } }
  - { by: phone.network, do: goOnline }
  - { by: phone, do: status, until: { queued: 0, errors: [] } }
  - { by: phone.network, do: requests, to: POST /v1/changes, expect: [{ changes: 100 }, { changes: 100 }, { changes: 50 }] }
  - { by: backend, do: GET, path: /v1/targets/post/$N, expect: { counts: { like: 1, share: 249 } } }

a crash before the reply counts nothing twice:
  - { by: phone, do: open, user: ada }
  - { by: phone.network, do: holdReply, to: POST /v1/changes }
  - { by: phone, do: add, target: post/$N, counter: share, times: 3 }
  - { by: backend, do: GET, path: /v1/targets/post/$N, until: { counts: { share: 3 } } }
  - { by: phone, do: status, expect: { queued: 3 } }
  - { by: phone, do: crash }
  - { by: phone, do: open, user: ada }
  - { by: phone, do: status, until: { queued: 0 } }
  - { by: phone.network, do: requests, to: POST /v1/changes, expect: [{ changes: 3 }, { changes: 3 }] }
  - { by: backend, do: GET, path: /v1/targets/post/$N, expect: { counts: { share: 3 } } }

lost replies and repeated requests count nothing twice:
  - { by: phone, do: open, user: ada }
  - { by: phone, do: watch, target: post/$N, live: true }
  - { by: phone, do: state, target: post/$N, until: { loaded: true } }
  - { by: phone.network, do: dropReply, to: POST /v1/changes, times: 2 }
  - { by: phone.network, do: repeat, to: POST /v1/changes }
  - { by: phone.network, do: dropReply, to: POST /v1/targets/post/$N/comments }
  - { by: phone.network, do: repeat, to: POST /v1/targets/post/$N/comments }
  - { by: phone, do: add, target: post/$N, counter: share }
  - { by: phone, do: react, target: post/$N, counter: like }
  - { by: phone, do: comment, target: post/$N, text: Once }
  - { by: phone, do: status, until: { queued: 0, errors: [], results: [ok, ok, ok] } }
  - { by: phone, do: state, target: post/$N, until: { counts: { like: 1, share: 1, comment: 1 } } }
  - { by: phone, do: seen, target: post/$N, counter: share, expect: [0, 1] }
  - { by: phone, do: seen, target: post/$N, counter: like, expect: [0, 1] }
  - { by: backend, do: GET, path: /v1/targets/post/$N/comments, expect: { items: [{ text: Once }] } }

a delayed copy of a like does not undo the unlike after it:
  - { by: phone, do: open, user: ada }
  - { by: phone.network, do: holdRequest, to: POST /v1/changes }
  - { by: phone, do: toggle, target: post/$N, counter: like }
  - { by: phone.network, do: requests, to: POST /v1/changes, until: { size: 1 } }
  - { by: phone, do: toggle, target: post/$N, counter: like, expect: { mine: [] } }
  - { by: phone.network, do: cutConnections }
  - { by: phone, do: status, until: { queued: 0, results: [ok, ok] } }
  - { by: phone.network, do: release }
  - { by: backend, do: GET, path: /v1/targets/post/$N, expect: { counts: { like: 0 } } }

a tap is saved without being asked to:
  - { by: phone.network, do: goOffline }
  - { by: phone, do: open, user: ada }
  - { by: phone, do: status }
  - { by: phone, do: react, target: post/$N, counter: like }
  - { by: phone, do: readStorage, until: [{ size: 1 }] }
  - { by: phone, do: crash }
  - { by: phone.network, do: goOnline }
  - { by: phone, do: open, user: ada }
  - { by: backend, do: GET, path: /v1/targets/post/$N, until: { counts: { like: 1 } } }

an increment is not repeated once the gateway may have forgotten its key, but an unsent one still goes:
  - { by: phone, do: open, user: ada }
  - { by: phone.network, do: holdReply, to: POST /v1/changes }
  - { by: phone, do: add, target: post/sent-$N, counter: share }
  - { by: phone.network, do: requests, to: POST /v1/changes, until: [{ status: 200 }] }
  - { by: phone, do: add, target: post/unsent-$N, counter: share }
  - { by: phone, do: close }
  - { by: phone.network, do: answer, to: GET /v1/targets, status: 200, headers: { Date: "Fri, 01 Jan 2100 00:00:00 GMT" }, body: { items: [] } }
  - { by: phone, do: open, user: ada }
  - { by: phone, do: status, until: { queued: 0, errors: [tap_too_old] } }
  - { by: phone.network, do: requests, to: POST /v1/changes, expect: [{ changes: 1 }, { changes: 1 }] }
  - { by: backend, do: GET, path: /v1/targets/post/unsent-$N, expect: { counts: { share: 1 } } }

a queue that cannot be read is reported, and later changes are saved:
  - { by: phone.network, do: goOffline }
  - { by: phone, do: open, user: ada }
  - { by: phone, do: add, target: post/lost-$N, counter: share }
  - { by: phone, do: close }
  - { by: phone, do: damageStorage }
  - { by: phone, do: open, user: ada }
  - { by: phone, do: add, target: post/$N, counter: share }
  - { by: phone, do: status, expect: { queued: 1, errors: [storage] } }
  - { by: phone, do: crash }
  - { by: phone.network, do: goOnline }
  - { by: phone, do: open, user: ada }
  - { by: backend, do: GET, path: /v1/targets/post/$N, until: { counts: { share: 1 } } }

on a bad network every change counts exactly once:
  - { by: phone.network, do: misbehave, seed: 1 }
  - { by: phone, do: open, user: ada }
  - { by: phone, do: watch, target: post/$N, live: true }
  - { by: phone, do: add, target: post/$N, counter: share, times: 230 }
  - { by: phone, do: toggle, target: post/$N, counter: like, times: 3 }
  - { by: phone, do: comment, target: post/$N, text: Again, times: 6 }
  - { by: phone, do: toggle, target: post/$N, counter: dislike }
  - { by: phone, do: status, until: { queued: 0, errors: [] } }
  - { by: backend, do: GET, path: /v1/targets/post/$N, until: { counts: { like: 0, dislike: 1, share: 230, comment: 6 } } }
  - { by: phone, do: state, target: post/$N, until: { counts: { like: 0, dislike: 1, share: 230, comment: 6 }, mine: [dislike] } }
