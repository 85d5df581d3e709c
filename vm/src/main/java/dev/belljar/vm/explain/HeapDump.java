package dev.belljar.vm.explain;

import dev.belljar.vm.bytecode.Kind;
import dev.belljar.vm.classes.Position;
import dev.belljar.vm.classes.Shape;
import dev.belljar.vm.classes.VmClass;
import dev.belljar.vm.classes.VmField;
import dev.belljar.vm.gc.Heap;
import dev.belljar.vm.guest.JdkFields;
import dev.belljar.vm.memory.Layout;
import dev.belljar.vm.memory.Ref;
import dev.belljar.vm.outcome.IsolateEndedError;
import dev.belljar.vm.runtime.Backtrace;
import dev.belljar.vm.runtime.GuestThread;
import dev.belljar.vm.runtime.Mirrors;
import dev.belljar.vm.stack.StackCursor;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;

/** Writes a heap in HPROF format. An object's id is its address, and a class's is its mirror's. */
final class HeapDump {
  // Records.
  private static final int LOAD_CLASS = 0x02;
  private static final int FRAME = 0x04;
  private static final int TRACE = 0x05;

  // Entries of the heap.
  private static final int ROOT_FRAME = 0x03;
  private static final int ROOT_CLASS = 0x05;
  private static final int ROOT_THREAD = 0x08;
  private static final int ROOT_UNKNOWN = 0xff;
  private static final int CLASS = 0x20;
  private static final int INSTANCE = 0x21;
  private static final int OBJECT_ARRAY = 0x22;
  private static final int PRIMITIVE_ARRAY = 0x23;

  /** The index of a descriptor's letter is HPROF's code for the type. */
  private static final String TYPE_CODES = "..L.ZCFDBSIJ";

  /** An empty trace stands for where objects were allocated. A thread's is this plus its id. */
  private static final int NO_TRACE = 1;

  /** Some readers take a record's length as signed. A longer array is cut, as HotSpot cuts it. */
  private static final long MAX_ELEMENT_BYTES = Integer.MAX_VALUE - 64;

  /** Above all addresses: the ids of classes that have no mirror yet. */
  private static final long UNMIRRORED = 1L << 40;

  private final GuestThread thread;
  private final HprofOutput out;
  private final HeapObjects objects;
  private final Map<VmClass, List<VmField>> instanceFields = new LinkedHashMap<>();

  private long frameCount;

  private interface Step<T> {
    void take(T value) throws IOException;
  }

  private HeapDump(GuestThread thread, HprofOutput out) {
    this.thread = thread;
    this.out = out;
    this.objects = new HeapObjects(thread);
  }

  /** All other threads must be stopped. */
  static void write(GuestThread thread, OutputStream file) throws IOException {
    assert thread.isolate().safepoints().hasStoppedOthers();
    try {
      new HeapDump(thread, new HprofOutput(file)).write();
    } catch (UncheckedIOException e) {
      throw e.getCause();
    }
  }

  private void write() throws IOException {
    Heap heap = thread.isolate().heap();
    HeapRoot.mirroredClasses(thread).forEach(unchecked(this::declare));
    heap.forEachObject(object -> unchecked(this::declare).accept(thread.classOf(object)));
    writeTrace(0, List.of());
    for (GuestThread each : thread.isolate().threads().all()) writeStack(each);

    for (VmClass type : instanceFields.keySet()) writeClass(type);
    heap.forEachObject(unchecked(this::writeObject)::accept);
    HeapRoot.forEach(thread, unchecked(this::writeRoot));
    out.finish();
  }

  private void declare(VmClass first) throws IOException {
    for (VmClass type = first;
        type != null && !type.isPrimitive() && !instanceFields.containsKey(type);
        type = type.superclass()) {
      instanceFields.put(
          type, Arrays.stream(type.fields()).filter(field -> !field.isStatic()).toList());
      for (VmField field : type.fields()) out.name(field.name());
      out.body.writeInt(type.id());
      out.body.writeLong(idOf(type));
      out.body.writeInt(NO_TRACE);
      out.body.writeLong(out.name(type.name()));
      out.endRecord(LOAD_CLASS);
    }
  }

  private void writeStack(GuestThread owner) throws IOException {
    List<Long> frames = new ArrayList<>();
    StackCursor cursor = new StackCursor(owner);
    for (Position at = cursor.next(); at != null; at = cursor.next()) {
      declare(at.method().holder());
      StackTraceElement element = Backtrace.elementOf(at);
      frames.add(++frameCount);
      out.body.writeLong(frameCount);
      out.body.writeLong(out.name(at.method().name()));
      out.body.writeLong(out.name(at.method().descriptor()));
      out.body.writeLong(
          out.name(Objects.requireNonNullElse(element.getFileName(), "Unknown Source")));
      out.body.writeInt(at.method().holder().id());
      out.body.writeInt(element.isNativeMethod() ? -3 : element.getLineNumber());
      out.endRecord(FRAME);
    }
    writeTrace(owner.id(), frames);
  }

  private void writeTrace(int threadId, List<Long> frames) throws IOException {
    out.body.writeInt(NO_TRACE + threadId);
    out.body.writeInt(threadId);
    out.body.writeInt(frames.size());
    for (long frame : frames) out.body.writeLong(frame);
    out.endRecord(TRACE);
  }

  private void writeClass(VmClass type) throws IOException {
    int mirror = Mirrors.existing(thread, type);
    DataOutputStream entry = start(out.entry(0), CLASS, idOf(type));
    entry.writeLong(type.superclass() == null ? 0 : idOf(type.superclass()));
    entry.writeLong(Layout.address(thread.isolate().loaders().objectOf(type.loaderId())));
    entry.writeLong(0); // Signers.
    entry.writeLong(
        Layout.address(JdkFields.reference(thread, mirror, "java/lang/Class", "protectionDomain")));
    entry.write(new byte[2 * HprofOutput.ID_SIZE]); // Reserved.
    entry.writeInt(valueBytes(type));
    entry.writeShort(0); // Constants.
    List<VmField> statics =
        Arrays.stream(type.fields())
            .filter(field -> mirror != 0 && field.isStatic() && field.source() == type)
            .toList();
    entry.writeShort(statics.size());
    for (VmField field : statics) {
      writeDeclaration(entry, field);
      writeValue(entry, field.kind(), Layout.address(mirror) + field.offset());
    }
    entry.writeShort(fieldsOf(type).size());
    for (VmField field : fieldsOf(type)) writeDeclaration(entry, field);
  }

  private void writeDeclaration(DataOutputStream entry, VmField field) throws IOException {
    entry.writeLong(out.name(field.name()));
    entry.writeByte(TYPE_CODES.indexOf(field.kind().descriptor()));
  }

  private void writeObject(@Ref int object) throws IOException {
    if (thread.isolate().hasEnded()) throw new IsolateEndedError();
    VmClass type = thread.classOf(object);
    if (type.isArray()) {
      writeArray(object, type);
    } else if (type.shape() != Shape.MIRROR || !isWrittenAsClass(object)) {
      DataOutputStream entry = start(out.entry(0), INSTANCE, Layout.address(object));
      entry.writeLong(idOf(type));
      entry.writeInt(valueBytes(type));
      for (VmClass each = type; each != null; each = each.superclass())
        for (VmField field : fieldsOf(each))
          writeValue(entry, field.kind(), Layout.address(object) + field.offset());
    }
  }

  /**
   * Most mirrors are written as classes, but not a primitive type's, or one that outlives its
   * class.
   */
  private boolean isWrittenAsClass(@Ref int mirror) {
    VmClass type =
        thread.classes.find(
            thread.memory.getInt(Layout.address(mirror) + Layout.MIRRORED_CLASS_ID));
    return type != null && !type.isPrimitive() && Mirrors.existing(thread, type) == mirror;
  }

  private void writeArray(@Ref int array, VmClass type) throws IOException {
    Kind kind = type.component().kind();
    boolean ofObjects = kind == Kind.REFERENCE;
    int length = (int) Math.min(objects.lengthOf(array), MAX_ELEMENT_BYTES / sizeOf(kind));
    int header =
        1 + HprofOutput.ID_SIZE + 2 * Integer.BYTES + (ofObjects ? HprofOutput.ID_SIZE : 1);
    DataOutputStream entry =
        start(
            out.entry(header + (long) length * sizeOf(kind)),
            ofObjects ? OBJECT_ARRAY : PRIMITIVE_ARRAY,
            Layout.address(array));
    entry.writeInt(length);
    if (ofObjects) entry.writeLong(idOf(type));
    else entry.writeByte(TYPE_CODES.indexOf(kind.descriptor()));
    for (int i = 0; i < length; i++)
      writeValue(entry, kind, Layout.element(array, i, kind.shift()));
  }

  private void writeRoot(HeapRoot root) throws IOException {
    DataOutputStream entry = out.entry(0);
    GuestThread owner = root.thread();
    boolean ofThread = owner != null && owner.threadObject != 0;
    entry.writeByte(
        switch (root.source()) {
          case THREAD -> ROOT_THREAD;
          case FRAME -> ofThread ? ROOT_FRAME : ROOT_UNKNOWN;
          case CLASS -> isWrittenAsClass(root.object()) ? ROOT_CLASS : ROOT_UNKNOWN;
          case VM -> ROOT_UNKNOWN;
        });
    entry.writeLong(Layout.address(root.object()));
    if (owner == null || !ofThread) return;
    entry.writeInt(owner.id());
    entry.writeInt(root.source() == HeapRoot.Source.THREAD ? NO_TRACE + owner.id() : root.depth());
  }

  private void writeValue(DataOutputStream entry, Kind kind, long address) throws IOException {
    switch (sizeOf(kind)) {
      case 1 -> entry.writeByte(thread.memory.getByte(address));
      case 2 -> entry.writeShort(thread.memory.getShort(address));
      case 4 -> entry.writeInt(thread.memory.getInt(address));
      default ->
          entry.writeLong(
              kind == Kind.REFERENCE
                  ? Layout.address(thread.memory.getInt(address))
                  : thread.memory.getLong(address));
    }
  }

  private static DataOutputStream start(DataOutputStream entry, int tag, long id)
      throws IOException {
    entry.writeByte(tag);
    entry.writeLong(id);
    entry.writeInt(NO_TRACE);
    return entry;
  }

  private List<VmField> fieldsOf(VmClass type) {
    return Objects.requireNonNull(instanceFields.get(type));
  }

  private int valueBytes(VmClass type) {
    int bytes = 0;
    for (VmClass each = type; each != null; each = each.superclass())
      for (VmField field : fieldsOf(each)) bytes += sizeOf(field.kind());
    return bytes;
  }

  private static int sizeOf(Kind kind) {
    return kind == Kind.REFERENCE ? HprofOutput.ID_SIZE : kind.size();
  }

  private long idOf(VmClass type) {
    int mirror = Mirrors.existing(thread, type);
    return mirror != 0 ? Layout.address(mirror) : UNMIRRORED + Layout.address(type.id());
  }

  private static <T> Consumer<T> unchecked(Step<T> step) {
    return value -> {
      try {
        step.take(value);
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    };
  }
}
