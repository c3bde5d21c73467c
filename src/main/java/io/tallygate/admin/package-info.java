/** The admin listener: health, metrics, status, jobs and dead letters. */
@NullMarked
package io.tallygate.admin;

import org.jspecify.annotations.NullMarked;
