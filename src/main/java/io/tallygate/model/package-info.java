/** The words of the product: counters, targets, changes and answers. Depends on nothing else. */
@NullMarked
package io.tallygate.model;

import org.jspecify.annotations.NullMarked;
