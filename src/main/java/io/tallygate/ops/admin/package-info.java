/** The admin listener: health, metrics, status, jobs and dead letters. */
@NullMarked
package io.tallygate.ops.admin;

import org.jspecify.annotations.NullMarked;
