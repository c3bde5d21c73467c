/** Reads and checks the settings, once, into immutable records. */
@NullMarked
package io.tallygate.settings;

import org.jspecify.annotations.NullMarked;
