/** What both listeners share: routing, strict decoding, limits on clients, and error responses. */
@NullMarked
package io.tallygate.platform.http;

import org.jspecify.annotations.NullMarked;
