/** The page on the admin listener, and the routes that feed it. */
@NullMarked
package io.tallygate.console;

import org.jspecify.annotations.NullMarked;
