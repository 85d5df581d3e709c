package dev.belljar.vm.jdk.awt;

import dev.belljar.vm.binding.Native;
import dev.belljar.vm.binding.NativesOf;

/** What the JDK asks before it draws or filters. */
@NativesOf({"sun/awt/PlatformGraphicsInfo", "sun/awt/image/ImagingLib"})
final class DesktopNatives {
  private DesktopNatives() {}

  /** No guest can open a window, whatever {@code DISPLAY} says. */
  @Native
  static boolean getDefaultHeadlessProperty() {
    return true;
  }

  @Native
  static String getDefaultHeadlessMessage() {
    return "\nBelljar has no display. A program can draw only on images.";
  }

  /**
   * The library counts as present, so that a filter which needs it fails with the name of its
   * native.
   */
  @Native
  static boolean init() {
    return true;
  }

  /** Zero declines, and the JDK then looks the samples up in Java. */
  @Native(name = {"lookupByteBI", "lookupByteRaster"})
  static int lookUp() {
    return 0;
  }
}
