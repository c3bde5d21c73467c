/** The commands of the jar. */
@NullMarked
package io.tallygate.cli;

import org.jspecify.annotations.NullMarked;
