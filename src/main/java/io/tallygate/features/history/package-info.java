/** Each target's net gain on each day. */
@NullMarked
package io.tallygate.features.history;

import org.jspecify.annotations.NullMarked;
