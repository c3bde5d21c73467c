/** The admin listener: health, status, jobs and dead letters. */
@NullMarked
package io.tallygate.admin;

import org.jspecify.annotations.NullMarked;
