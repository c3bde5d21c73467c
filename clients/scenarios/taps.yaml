a tap shows at once, and a refused one rolls back:
  - { by: phone, do: open, user: ada-$N }
  - { by: phone, do: watch, targets: [post/$N, user/ada-$N] }
  - { by: phone, do: state, target: post/$N, until: { loaded: true, counts: { like: 0 }, mine: [] } }
  - { by: phone, do: toggle, target: post/$N, counter: like, expect: { counts: { like: 1 }, mine: [like], pending: true } }
  - { by: phone, do: state, target: post/$N, until: { counts: { like: 1 }, mine: [like], pending: false } }
  - { by: phone, do: toggle, target: post/$N, counter: dislike, expect: { counts: { like: 0, dislike: 1 }, mine: [dislike] } }
  - { by: phone, do: toggle, target: user/ada-$N, counter: follow, expect: { counts: { follow: 1 }, mine: [follow] } }
  - { by: phone, do: status, until: { queued: 0, errors: [own_target], results: [ok, ok, own_target] } }
  - { by: phone, do: seen, target: user/ada-$N, counter: follow, expect: [0, 1, 0] }
  - { by: phone, do: seen, target: post/$N, counter: like, expect: [0, 1, 0] }
  - { by: backend, do: GET, path: "/v1/targets/post/$N?user=ada-$N", expect: { counts: { like: 0, dislike: 1 }, mine: [dislike] } }

a deleted target refuses its queued changes, and the others are stored:
  - { by: phone, do: open, user: ada }
  - { by: phone, do: watch, target: post/gone-$N }
  - { by: phone, do: state, target: post/gone-$N, until: { loaded: true } }
  - { by: phone.network, do: goOffline }
  - { by: phone, do: react, targets: [post/gone-$N, post/$N], counter: like }
  - { by: phone, do: comment, target: post/gone-$N, text: Too late }
  - { by: backend, do: DELETE, path: /v1/targets/post/gone-$N }
  - { by: phone.network, do: goOnline }
  - { by: phone, do: status, until: { queued: 0, errors: [target_deleted, target_deleted] } }
  - { by: phone, do: state, target: post/gone-$N, until: { mine: [], pendingComments: [], loaded: false, error: target_deleted } }
  - { by: phone, do: load, target: post/gone-$N, expect: { thrown: target_deleted } }
  - { by: backend, do: GET, path: /v1/targets/post/$N, expect: { counts: { like: 1 } } }

a clock that is eight days slow still gets its taps accepted:
  - { by: phone.network, do: goOffline }
  - { by: phone, do: open, user: ada, clockErrorSeconds: -691200 }
  - { by: phone, do: react, targets: [post/$N, post/undone-$N], counter: like }
  - { by: phone, do: add, target: post/$N, counter: share }
  - { by: phone.network, do: goOnline }
  - { by: phone, do: status, until: { queued: 0, errors: [] } }
  - { by: phone, do: unreact, target: post/undone-$N, counter: like }
  - { by: phone, do: status, until: { queued: 0, errors: [] } }
  - { by: backend, do: GET, path: /v1/targets/post/$N, expect: { counts: { like: 1, share: 1 } } }
  - { by: backend, do: GET, path: /v1/targets/post/undone-$N, expect: { counts: { like: 0 } } }

a tap after the clock was set is dated by the gateway's time again:
  - { by: backend, do: PUT, path: "/v1/targets/post/$N/reactions/dislike?user=ada" }
  - { by: phone, do: open, user: ada, clockErrorSeconds: 3600 }
  - { by: phone, do: load, target: post/$N }
  - { by: phone, do: setClock, clockErrorSeconds: 0 }
  - { by: phone, do: react, target: post/$N, counter: like }
  - { by: phone, do: status, until: { results: [ok] } }
  - { by: backend, do: GET, path: "/v1/targets/post/$N?user=ada", expect: { mine: [like] } }

of two devices the later tap wins, though the earlier one arrives last from a fast clock:
  - { by: phone.network, do: goOffline }
  - { by: phone, do: open, user: ada, clockErrorSeconds: 86400 }
  - { by: phone, do: react, target: post/$N, counter: like }
  - { by: tablet, do: open, user: ada }
  - { by: backend, do: wait, millis: 1500 }
  - { by: tablet, do: react, target: post/$N, counter: dislike }
  - { by: tablet, do: status, until: { queued: 0 } }
  - { by: phone.network, do: goOnline }
  - { by: phone, do: sync }
  - { by: phone, do: state, target: post/$N, until: { counts: { like: 0, dislike: 1 }, mine: [dislike], pending: false } }
  - { by: backend, do: GET, path: "/v1/targets/post/$N?user=ada", expect: { mine: [dislike] } }

bad input is refused at once, and holds up nothing else:
  - { by: phone, do: open, user: ada }
  - { by: phone, do: load, target: post/.., expect: { thrown: invalid_id } }
  - { by: phone, do: load, target: "post/a\tb", expect: { thrown: invalid_id } }
  - { by: phone, do: load, target: no such type/1, expect: { thrown: unknown_type } }
  - { by: phone, do: deleteComment, target: post/$N, comment: "..", expect: { thrown: invalid_id } }
  - { by: phone, do: comment, target: post/$N, text: "", expect: { pending: false } }
  - { by: phone, do: react, target: post/$N, counter: love }
  - { by: phone, do: react, target: "post/é/?&+ %2F#😀$N", counter: like }
  - { by: phone, do: status, until: { queued: 0, errors: [invalid_field, unknown_counter] } }
  - { by: phone, do: load, target: "post/é/?&+ %2F#😀$N", expect: { counts: { like: 1 }, mine: [like] } }
  - { by: phone, do: reactors, target: "post/é/?&+ %2F#😀$N", counter: like, until: { items: [{ user: ada }] } }

a visitor with no user reads and counts a view, but cannot react:
  - { by: phone, do: open }
  - { by: phone, do: add, target: post/$N, counter: view }
  - { by: phone, do: react, target: post/$N, counter: like }
  - { by: phone, do: comment, target: post/$N, text: Hello }
  - { by: phone, do: status, until: { queued: 0, errors: [unauthorized, unauthorized] } }
  - { by: phone, do: load, target: post/$N, expect: { counts: { view: 1, like: 0 }, mine: [] } }
  - { by: phone, do: myComments, type: post, expect: { thrown: missing_user } }
