package dev.belljar.testing;

import dev.belljar.vm.snapshot.BootImage;

/** One boot image for all the tests of a process. */
public final class Booted {
  public static final BootImage IMAGE = BootImage.create();

  private Booted() {}

  /** Apart, so that it is made only for the tests that need it. */
  public static final class Metered {
    public static final BootImage IMAGE = BootImage.create(true);

    private Metered() {}
  }
}
