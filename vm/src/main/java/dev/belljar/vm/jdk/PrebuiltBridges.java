package dev.belljar.vm.jdk;

import dev.belljar.vm.binding.Native;
import dev.belljar.vm.binding.NativeCode;
import dev.belljar.vm.classes.Code;
import dev.belljar.vm.classes.VmClass;
import dev.belljar.vm.classes.VmMethod;
import dev.belljar.vm.memory.ImageReader;
import dev.belljar.vm.memory.ImageWriter;
import dev.belljar.vm.memory.NameIndex;
import dev.belljar.vm.registry.ImageClasses;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.reflect.Method;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.Type;

/**
 * The bridges to all natives, generated when the launcher is built. As ordinary classes they get
 * into the host's ahead-of-time cache, and finding one takes no annotations: the first that a
 * process reads cost it more than the rest of a small program's run.
 */
public final class PrebuiltBridges {
  private final ImageReader records;

  /** Where each JDK method's record starts, past {@link #start}. */
  private final NameIndex positions;

  private final NameIndex jdkClasses;
  private final int start;

  /** Reads an index that {@link #generate} made for the classes on the host's class path. */
  public PrebuiltBridges(String indexFile) {
    try (FileInputStream in = new FileInputStream(indexFile)) {
      records = new ImageReader(in.readAllBytes(), 0);
    } catch (IOException e) {
      throw new UncheckedIOException("Cannot read the index of natives " + indexFile, e);
    }
    jdkClasses = NameIndex.readFrom(records);
    positions = NameIndex.readFrom(records);
    start = records.skipBytes();
  }

  /**
   * Returns the index.
   *
   * @param classFiles takes each bridge under its internal name
   */
  public static byte[] generate(ImageClasses image, Map<String, byte[]> classFiles) {
    NativeRegistry registry = new NativeRegistry();
    Map<String, Integer> jdkClasses = new HashMap<>();
    Map<String, Integer> positions = new HashMap<>();
    ImageWriter records = new ImageWriter();
    records.writeInt(0); // So that no record is at zero.
    for (String jdkClass : registry.jdkClasses()) {
      VmClass holder = image.find(jdkClass);
      if (holder == null) continue;
      jdkClasses.put(jdkClass, 1);
      for (VmMethod method : holder.methods()) {
        Method target = registry.find(method);
        if (target == null) continue;
        String name = NativeBridge.nameFor(target) + "$" + positions.size();
        classFiles.put(name, NativeBridge.classFile(name, method, target));
        positions.put(keyOf(method), records.position());
        records.writeString(name.replace('/', '.'));
        records.writeBoolean(target.getAnnotation(Native.class).leaf());
        records.writeBoolean(target.getAnnotation(Native.class).pure());
        records.writeString(target.getDeclaringClass().getName());
        records.writeString(target.getName() + Type.getMethodDescriptor(target));
      }
    }
    ImageWriter index = new ImageWriter();
    NameIndex.of(jdkClasses).writeTo(index);
    NameIndex.of(positions).writeTo(index);
    index.writeBytes(records.toBytes());
    return index.toBytes();
  }

  private static String keyOf(VmMethod method) {
    return method.holder().name() + "." + method.name() + method.descriptor();
  }

  /** As {@link NativeRegistry#codeFor}. */
  public @Nullable Code codeFor(VmMethod method) {
    VmClass holder = method.holder();
    int position =
        holder.isOfImage() && jdkClasses.get(holder.name()) != 0 ? positions.get(keyOf(method)) : 0;
    if (position == 0) return NativeRegistry.codeWithoutNative(method);
    ImageReader in = records.at(start + position);
    NativeCode code = (NativeCode) Code.allocate(classNamed(in.readString()), method);
    boolean leaf = in.readBoolean();
    boolean pure = in.readBoolean();
    int targetPosition = in.position();
    code.bind(leaf, pure, () -> readTarget(records.at(targetPosition)));
    return code;
  }

  private static Method readTarget(ImageReader in) {
    Class<?> provider = classNamed(in.readString());
    String wanted = in.readString();
    for (Method each : provider.getDeclaredMethods()) {
      if (wanted.startsWith(each.getName())
          && wanted.equals(each.getName() + Type.getMethodDescriptor(each))) return each;
    }
    throw new IllegalStateException(
        "The index of natives is stale: " + provider + " lacks " + wanted);
  }

  private static Class<?> classNamed(String name) {
    try {
      return Class.forName(name);
    } catch (ClassNotFoundException e) {
      throw new IllegalStateException("The index of natives is stale: there is no " + name, e);
    }
  }
}
