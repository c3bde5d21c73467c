package io.tallygate.config;

/** How many writes may be made with users' tokens. Zero turns a limit off. */
public record RateLimitSettings(
    @Setting(byDefault = "3600") int userWritesPerHour, @Setting int addressWritesPerMinute) {}
