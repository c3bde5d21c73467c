package io.tallygate.client

/** For each type, the sets of reactions that exclude each other, such as like and dislike. */
public typealias Groups = Map<String, List<Set<String>>>

/** The counters that a change may affect. That of comments is not known by name. */
internal fun Change.counters(groups: Groups): Set<String> =
    when (action) {
        is Action.PostComment -> emptySet()
        is Action.Add -> setOf(action.counter)
        is Action.Tap -> groups[target.type]?.find { action.counter in it } ?: setOf(action.counter)
    }

/** Predicts what the gateway will make of a change. */
internal fun TargetState.after(change: Change, groups: Groups): TargetState =
    when (val action = change.action) {
        is Action.PostComment -> copy(pendingComments = pendingComments + action)
        is Action.Add -> add(action.counter, action.delta)
        is Action.Tap -> {
            val group = change.counters(groups)
            val cleared =
                (mine intersect group).fold(copy(mine = mine - group)) { state, held ->
                    state.add(held, -1)
                }
            if (action.on) cleared.add(action.counter, 1).copy(mine = cleared.mine + action.counter)
            else cleared
        }
    }

private fun TargetState.add(counter: String, delta: Long) =
    copy(counts = counts + (counter to count(counter) + delta))
