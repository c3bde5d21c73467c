/** The daily summary: made once after the nightly reconcile, kept, and sent to a webhook. */
@NullMarked
package io.tallygate.ops.summary;

import org.jspecify.annotations.NullMarked;
