package dev.belljar.vm.snapshot;

import dev.belljar.vm.memory.ImageReader;
import dev.belljar.vm.memory.ImageWriter;
import dev.belljar.vm.memory.Ref;
import java.util.HashMap;
import java.util.Map;

/**
 * What a restore must know about a frozen guest. Its objects never move, so these references hold
 * in every descendant.
 *
 * @param services the {@code Thread} of each of the JDK's service threads
 * @param seeds the {@code AtomicLong} behind each random generator of the JDK's own
 * @param randomDevices see {@link RandomDevices#find}
 * @param properties the system properties that the isolate was given
 */
@SuppressWarnings("ArrayRecordComponent") // Never compared.
record Anchors(
    @Ref int mainThread,
    @Ref int[] services,
    @Ref int[] seeds,
    @Ref int[] secureRandoms,
    int[] randomDevices,
    Map<String, String> properties) {
  void writeTo(ImageWriter out) {
    out.writeInt(mainThread);
    out.writeInts(services);
    out.writeInts(seeds);
    out.writeInts(secureRandoms);
    out.writeInts(randomDevices);
    out.writeInt(properties.size());
    for (Map.Entry<String, String> property : properties.entrySet()) {
      out.writeString(property.getKey());
      out.writeString(property.getValue());
    }
  }

  static Anchors readFrom(ImageReader in) {
    Anchors anchors =
        new Anchors(
            in.readInt(),
            in.readInts(),
            in.readInts(),
            in.readInts(),
            in.readInts(),
            new HashMap<>());
    for (int left = in.readInt(); left > 0; left--)
      anchors.properties.put(in.readString(), in.readString());
    return anchors;
  }
}
