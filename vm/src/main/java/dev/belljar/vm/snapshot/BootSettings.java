package dev.belljar.vm.snapshot;

import dev.belljar.vm.guest.DormantClasses;
import dev.belljar.vm.memory.ImageReader;
import dev.belljar.vm.memory.ImageWriter;
import dev.belljar.vm.memory.NameIndex;
import dev.belljar.vm.options.AssertionSwitch;
import dev.belljar.vm.options.IsolateOptions;
import dev.belljar.vm.options.LogOutput;
import dev.belljar.vm.options.LogTopic;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What a boot image has taken for granted, and so which options need a boot of their own.
 *
 * @param indices for each property that the JDK defined or asked for, one more than its index
 * @param values the values of those properties; null for one that was not set
 */
@SuppressWarnings("ArrayRecordComponent") // Never compared.
record BootSettings(NameIndex indices, @Nullable String[] values) {
  /** The packages that may hold classes which were initialised with assertions off. */
  private static final List<String> JDK_PACKAGES = List.of("java.", "javax.", "jdk.", "sun.");

  static BootSettings of(Map<String, @Nullable String> used) {
    Map<String, Integer> indices = new HashMap<>();
    @Nullable String[] values = new String[used.size()];
    for (Map.Entry<String, @Nullable String> property : used.entrySet()) {
      values[indices.size()] = property.getValue();
      indices.put(property.getKey(), indices.size() + 1);
    }
    return new BootSettings(NameIndex.of(indices), values);
  }

  boolean allow(IsolateOptions options) {
    if (options.systemAssertions()) return false;
    for (AssertionSwitch each : options.assertions())
      if (Restoration.startsWithAny(each.name() + ".", JDK_PACKAGES)) return false;
    for (LogOutput log : options.logs())
      if (log.topics().contains(LogTopic.CLASS_LOAD)) return false;
    for (Map.Entry<String, String> property : options.properties().entrySet())
      if (!allow(property.getKey(), property.getValue())) return false;
    return true;
  }

  private boolean allow(String name, String value) {
    // Without a main module, these are the roots anyway.
    if (name.startsWith(Restoration.ADDED_MODULES)) return value.equals("ALL-DEFAULT");
    // The image's value of this one is not the isolate's, so being equal to it means nothing.
    if (name.equals("user.dir")) return false;
    int index = indices.get(name);
    return index == 0
        || Restoration.canChange(name)
        || DormantClasses.readAgain(name)
        || value.equals(values[index - 1]);
  }

  void writeTo(ImageWriter out) {
    indices.writeTo(out);
    out.writeInt(values.length);
    for (String value : values) out.writeNullableString(value);
  }

  static BootSettings readFrom(ImageReader in) {
    NameIndex indices = NameIndex.readFrom(in);
    @Nullable String[] values = new String[in.readInt()];
    for (int i = 0; i < values.length; i++) values[i] = in.readNullableString();
    return new BootSettings(indices, values);
  }
}
