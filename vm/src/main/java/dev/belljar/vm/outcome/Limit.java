package dev.belljar.vm.outcome;

/** The limits that end an isolate. Passing any other throws an exception in the guest. */
public enum Limit {
  CPU,
  TIME,
  OUTPUT,
  FUEL
}
