types:
  post:
    like:    { kind: reaction, group: vote, write: users, list: public, top: true, trending: true, history: 30d }
    dislike: { kind: reaction, group: vote, write: users }
    share:   { kind: tally, write: users }
    clap:    { kind: tally, write: users, writesPerHour: 2 }
    view:    { kind: tally, write: anyone, oncePer: 7d }
    comment: { kind: comments, write: users, list: public, likes: comment.like }
  comment:
    like:    { kind: reaction, write: users }
  user:
    follow:  { kind: reaction, write: users, self: false }
