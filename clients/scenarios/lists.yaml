comments are posted, paged, liked, edited and deleted:
  - { by: phone, do: open, user: ada-$N }
  - { by: phone, do: comment, target: post/$N, text: "<b>First</b> 😀" }
  - { by: phone, do: comment, target: post/$N, text: Second }
  - { by: phone, do: status, until: { results: [ok, ok] } }
  - { by: phone, do: comments, target: post/$N, limit: 1, expect: { items: [{ text: Second }] }, save: { CURSOR: /next } }
  - by: phone
    do: comments
    target: post/$N
    cursor: $CURSOR
    expect: { items: [{ text: "<b>First</b> 😀", user: ada-$N, parent: null, replies: 0 }], next: null }
    save: { FIRST: /items/0/id }
  - { by: phone, do: react, target: comment/$FIRST, counter: like }
  - { by: phone, do: comment, target: post/$N, text: A reply, parent: $FIRST }
  - { by: phone, do: comments, target: post/$N, order: top, limit: 1, until: { items: [{ id: $FIRST, counts: { like: 1 }, mine: [like], replies: 1 }] } }
  - { by: phone, do: replies, target: post/$N, comment: $FIRST, expect: { items: [{ text: A reply, parent: $FIRST }] } }
  - { by: phone.network, do: dropReply, to: PATCH }
  - { by: phone, do: editComment, target: post/$N, comment: $FIRST, text: Edited, expect: { text: Edited } }
  - { by: phone, do: myComments, type: post, expect: { items: { size: 3, each: { target: $N } } } }
  - { by: phone, do: deleteComment, target: post/$N, comment: $FIRST, expect: null }
  - { by: phone, do: getComment, target: post/$N, comment: $FIRST, expect: { text: null, user: null } }
  - { by: phone, do: getComment, target: post/other-$N, comment: $FIRST, expect: { thrown: unknown_comment } }

lists, rankings and history are read, and their errors have codes:
  - { by: backend, do: PATCH, path: /v1/targets/post/$N/metadata, body: { tags: [tag-$N] } }
  - { by: backend, do: POST, path: /v1/targets/post/$N/counters/share, body: { delta: 9007199254740991 } }
  - { by: phone, do: open, user: ada-$N }
  - { by: phone, do: react, target: post/$N, counter: like }
  - { by: phone, do: reactors, target: post/$N, counter: like, until: { items: [{ user: ada-$N }], next: null } }
  - { by: phone, do: load, target: post/$N, expect: { counts: { share: 9007199254740991 } } }
  - { by: phone.network, do: answer, to: GET /v1/users, status: 503, body: Restarting }
  - { by: phone, do: myReactions, type: post, counter: like, expect: { items: [{ id: $N }] } }
  - { by: phone, do: top, type: post, counter: like, tag: tag-$N, until: [{ id: $N, count: 1 }] }
  - { by: phone, do: trending, type: post, counter: like, tag: tag-$N, hours: 1, until: [{ id: $N, count: 1 }] }
  - { by: phone, do: history, target: post/$N, counter: like, days: 3, until: { size: 3, contains: { count: 1 } } }
  - { by: phone, do: top, type: post, counter: love, expect: { thrown: unknown_counter } }
  - { by: phone, do: reactors, target: post/$N, counter: dislike, expect: { thrown: forbidden } }
  - { by: phone, do: reactors, target: post/$N, counter: like, cursor: nonsense, expect: { thrown: invalid_cursor } }
  - { by: phone.network, do: goOffline }
  - { by: phone, do: history, target: post/$N, counter: like, expect: { thrown: network } }
