/** A feed of stored changes, for services to poll. */
@NullMarked
package io.tallygate.features.events;

import org.jspecify.annotations.NullMarked;
