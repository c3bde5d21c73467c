/** Makes a summary after each daily reconcile, stores it, and sends it to a webhook. */
@NullMarked
package io.tallygate.ops.summary;

import org.jspecify.annotations.NullMarked;
