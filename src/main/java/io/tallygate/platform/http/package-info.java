/** What both listeners share: routing, strict decoding, bounded bodies and problem replies. */
@NullMarked
package io.tallygate.platform.http;

import org.jspecify.annotations.NullMarked;
