/** Small tools for asynchronous work that every other package may use. */
@NullMarked
package io.tallygate.platform.async;

import org.jspecify.annotations.NullMarked;
