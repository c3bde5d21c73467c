// Reads travel in feeds and writes in batches, which one malformed or huge item could fail as a
// whole.
// So the client applies the gateway's rules before it accepts one.

package io.tallygate.client

private val NAME = Regex("[A-Za-z][A-Za-z0-9_-]{0,63}")
private const val NAME_RULE = "is a letter and up to 63 letters, digits, _ or -."
private const val MAX_ID_BYTES = 200
private const val MAX_COMMENT_LENGTH = 10_000

internal fun checkTarget(target: TargetId) {
    ensure(NAME.matches(target.type), ErrorCode.UNKNOWN_TYPE, "A type $NAME_RULE")
    checkId(target.id)
}

internal fun checkId(id: String) {
    val bytes = id.encodeToByteArray()
    // A lone surrogate does not survive the round trip.
    val isText = bytes.decodeToString() == id && id.none(Char::isISOControl)
    ensure(
        isText && bytes.size in 1..MAX_ID_BYTES && id != "." && id != "..",
        ErrorCode.INVALID_ID,
        "An id is 1 to 200 bytes of UTF-8 without control characters, and is not . or ..",
    )
}

internal fun checkAction(action: Action) =
    when (action) {
        is Action.Tap -> checkCounter(action.counter)
        is Action.Add -> checkCounter(action.counter)
        is Action.PostComment ->
            ensure(
                action.text.codePointCount(0, action.text.length) in 1..MAX_COMMENT_LENGTH,
                ErrorCode.INVALID_FIELD,
                "A comment has 1 to 10,000 characters.",
            )
    }

private fun checkCounter(name: String) =
    ensure(NAME.matches(name), ErrorCode.UNKNOWN_COUNTER, "A counter $NAME_RULE")

private fun ensure(holds: Boolean, code: ErrorCode, rule: String) {
    if (!holds) throw TallygateException(code, rule)
}
