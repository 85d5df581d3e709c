package dev.belljar.vm.snapshot;

import dev.belljar.vm.memory.Extent;
import dev.belljar.vm.memory.ImageReader;
import dev.belljar.vm.memory.ImageWriter;
import dev.belljar.vm.options.IsolateOptions;
import dev.belljar.vm.registry.FrozenState;
import dev.belljar.vm.runtime.Engine;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/**
 * A booted and warmed JDK as plain bytes. It belongs to no engine, but does depend on this build of
 * Belljar, on the JDK and on the host's {@link #platform}. Immutable.
 */
public final class BootImage {
  /** What the guest learns from the host as it boots, and no restore can change. */
  private static final List<String> PLATFORM_PROPERTIES =
      List.of(
          "java.home",
          "java.vm.version",
          "os.name",
          "os.arch",
          "os.version",
          "native.encoding",
          "sun.jnu.encoding");

  private final byte[] bytes;
  private final int start;
  private final BootSettings settings;
  private final long frozenBytes;
  private final int contentStart;

  /** The bytes must be intact from the start on. */
  BootImage(byte[] bytes, int start) {
    ImageReader in = new ImageReader(bytes, start);
    this.bytes = bytes;
    this.start = start;
    this.settings = BootSettings.readFrom(in);
    this.frozenBytes = in.readInt();
    this.contentStart = in.skipBytes();
  }

  /** Boots the JDK, which takes seconds. */
  public static BootImage create() {
    return create(false);
  }

  public static BootImage create(boolean metered) {
    return new BootImage(new BootRecorder().record(metered), 0);
  }

  /** Differs between two hosts that cannot share an image. */
  static String platform() {
    StringBuilder text = new StringBuilder().append(Runtime.getRuntime().availableProcessors());
    for (String name : PLATFORM_PROPERTIES) text.append('\n').append(System.getProperty(name));
    for (String part : List.of("language", "script", "country", "variant")) {
      for (String category : List.of("", ".display", ".format"))
        text.append('\n').append(System.getProperty("user." + part + category, ""));
    }
    return text.toString();
  }

  /**
   * Whether an isolate that is restored with these options behaves like one that boots with them.
   */
  public boolean supports(IsolateOptions options) {
    return settings.allow(options) && Snapshot.fits(frozenBytes, options);
  }

  static byte[] encode(Frozen frozen, BootSettings settings) {
    ImageWriter content = new ImageWriter();
    StoredClasses.write(content, frozen.state().classes());
    frozen.state().writeTo(content);
    frozen.anchors().writeTo(content);
    content.writeInt(frozen.extents().size());
    for (Extent extent : frozen.extents()) {
      content.writeInt(Math.toIntExact(extent.address()));
      content.writeBytes(extent.array());
    }
    ImageWriter out = new ImageWriter();
    settings.writeTo(out);
    out.writeInt(Math.toIntExact(frozen.state().heap().frozenBytes()));
    out.writeBytes(content.toBytes());
    return out.toBytes();
  }

  byte[] toBytes() {
    return Arrays.copyOfRange(bytes, start, bytes.length);
  }

  /** The engine must not have run anything yet. */
  Frozen loadInto(Engine engine) {
    ImageReader in = new ImageReader(bytes, contentStart);
    FrozenState state = FrozenState.readFrom(in, StoredClasses.readFrom(in, engine.image()));
    Anchors anchors = Anchors.readFrom(in);
    List<Extent> extents = new ArrayList<>();
    for (int left = in.readInt(); left > 0; left--) {
      int address = in.readInt();
      int offset = in.skipBytes();
      extents.add(new Extent(address, bytes, offset, in.position() - offset));
    }
    return new Frozen(state, extents, anchors);
  }
}
