/** The benchmark that {@code bin/bench} runs. */
@NullMarked
package io.tallygate.bench;

import org.jspecify.annotations.NullMarked;
