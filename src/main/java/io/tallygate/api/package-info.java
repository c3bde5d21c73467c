/** The public routes: checks what callers send, asks the counting, and shows its answers. */
@NullMarked
package io.tallygate.api;

import org.jspecify.annotations.NullMarked;
