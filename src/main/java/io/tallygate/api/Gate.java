package io.tallygate.api;

import io.tallygate.api.auth.Authenticator;
import io.tallygate.api.ratelimit.RateLimitedWriter;

/** The checks that every public route makes: who is calling, about what, and how often. */
public record Gate(Authenticator callers, RequestValidator requests, RateLimitedWriter writes) {}
