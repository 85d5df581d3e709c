package dev.belljar.testing;

import java.io.Serializable;

/** What a finished program left behind. */
public record Outcome(int status, String stdout, String stderr) implements Serializable {}
