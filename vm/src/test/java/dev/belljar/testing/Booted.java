package dev.belljar.testing;

import dev.belljar.vm.snapshot.BootImage;

/** One boot image for all the tests of a process. */
public final class Booted {
  public static final BootImage IMAGE = BootImage.create();

  private Booted() {}
}
