/** The public routes of reactions, tallies and lists, and the checks on what callers send. */
@NullMarked
package io.tallygate.api;

import org.jspecify.annotations.NullMarked;
