package dev.belljar.testing;

/** What a finished program left behind. */
public record Outcome(int status, String stdout, String stderr) {}
