package dev.belljar.vm.registry;

import dev.belljar.vm.memory.ImageReader;
import dev.belljar.vm.memory.ImageWriter;
import dev.belljar.vm.memory.Ref;
import org.jspecify.annotations.Nullable;

/** What the VM records about one named module of an isolate. */
public final class NamedModule {
  final int id;
  private final String name;
  private final @Nullable String version;
  private final @Nullable String location;
  private final int loaderId;
  final boolean open;

  /** The guest's {@code Module}. */
  @Ref int object;

  /** A set of {@link ModuleKeys}. */
  volatile int[] reads = ModuleKeys.NONE;

  NamedModule(
      int id,
      String name,
      @Nullable String version,
      @Nullable String location,
      int loaderId,
      boolean open) {
    this.id = id;
    this.name = name;
    this.version = version;
    this.location = location;
    this.loaderId = loaderId;
    this.open = open;
  }

  public @Ref int object() {
    return object;
  }

  public String name() {
    return name;
  }

  public @Nullable String version() {
    return version;
  }

  public @Nullable String location() {
    return location;
  }

  public int loaderId() {
    return loaderId;
  }

  NamedModule copy() {
    NamedModule copy = new NamedModule(id, name, version, location, loaderId, open);
    copy.object = object;
    copy.reads = reads;
    return copy;
  }

  void writeTo(ImageWriter out) {
    out.writeInt(id);
    out.writeString(name);
    out.writeNullableString(version);
    out.writeNullableString(location);
    out.writeInt(loaderId);
    out.writeBoolean(open);
    out.writeInt(object);
    out.writeInts(reads);
  }

  static NamedModule readFrom(ImageReader in) {
    NamedModule module =
        new NamedModule(
            in.readInt(),
            in.readString(),
            in.readNullableString(),
            in.readNullableString(),
            in.readInt(),
            in.readBoolean());
    module.object = in.readInt();
    module.reads = in.readInts();
    return module;
  }
}
