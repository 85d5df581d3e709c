package dev.belljar.grading.trial;

import dev.belljar.Isolate;
import dev.belljar.grading.guest.Runner;
import dev.belljar.grading.job.Excerpt;
import dev.belljar.grading.room.MemoryGuard;

/** An isolate in which the tests and a submission are mounted. */
record Session(
    Isolate isolate, Runner runner, Excerpt stdout, Excerpt stderr, MemoryGuard.Ward ward) {}
