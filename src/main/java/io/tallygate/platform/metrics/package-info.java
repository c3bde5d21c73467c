/** The process's meters. It lies at the bottom, so that any package can count in one line. */
@NullMarked
package io.tallygate.platform.metrics;

import org.jspecify.annotations.NullMarked;
