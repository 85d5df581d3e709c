package dev.belljar.internal.calls;

import dev.belljar.vm.embedding.Callers;
import dev.belljar.vm.runtime.Meter;
import java.time.Duration;

/** What one call may use: time and output, and the size and depth of the values that cross. */
public record CallLimits(Callers.Allowance allowance, long valueSize, int valueDepth) {
  public CallLimits withTimes(Duration cpu, Duration time) {
    return new CallLimits(
        new Callers.Allowance(
            Meter.nanos(cpu), Meter.nanos(time), allowance.output(), allowance.bytesWritten()),
        valueSize,
        valueDepth);
  }
}
