/** A feed of stored changes, for services to poll. */
@NullMarked
package io.tallygate.events;

import org.jspecify.annotations.NullMarked;
