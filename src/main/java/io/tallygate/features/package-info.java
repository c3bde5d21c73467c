/** Features beyond reactions and tallies. Each is one package, with a {@link Feature} class. */
@NullMarked
package io.tallygate.features;

import org.jspecify.annotations.NullMarked;
