/** The commands of the jar. */
@NullMarked
package io.tallygate.app.cli;

import org.jspecify.annotations.NullMarked;
