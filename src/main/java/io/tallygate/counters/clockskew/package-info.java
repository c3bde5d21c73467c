/** Corrects the times of taps that come from a phone whose clock runs fast. */
@NullMarked
package io.tallygate.counters.clockskew;

import org.jspecify.annotations.NullMarked;
