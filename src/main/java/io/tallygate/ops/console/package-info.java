/** The page on the admin listener, and the routes that feed it. */
@NullMarked
package io.tallygate.ops.console;

import org.jspecify.annotations.NullMarked;
