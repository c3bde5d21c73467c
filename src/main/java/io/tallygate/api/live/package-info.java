/** Feeds as streams of server-sent events. */
@NullMarked
package io.tallygate.api.live;

import org.jspecify.annotations.NullMarked;
