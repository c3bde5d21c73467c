/** Reads and checks the settings, once, into immutable records. */
@NullMarked
package io.tallygate.config;

import org.jspecify.annotations.NullMarked;
