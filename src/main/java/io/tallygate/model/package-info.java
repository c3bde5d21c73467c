/** The product's values and rules: counters, targets, changes and answers. */
@NullMarked
package io.tallygate.model;

import org.jspecify.annotations.NullMarked;
