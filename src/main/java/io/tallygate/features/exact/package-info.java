/** Counts that never go below zero, and can be set and reserved: stock, balances, unread badges. */
@NullMarked
package io.tallygate.features.exact;

import org.jspecify.annotations.NullMarked;
