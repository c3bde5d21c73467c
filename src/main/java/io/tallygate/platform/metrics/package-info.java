/** The process's metrics. They are static, so that any class can count something in one line. */
@NullMarked
package io.tallygate.platform.metrics;

import org.jspecify.annotations.NullMarked;
