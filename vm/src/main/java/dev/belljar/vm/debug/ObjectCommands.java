package dev.belljar.vm.debug;

import dev.belljar.vm.classes.VmClass;
import dev.belljar.vm.classes.VmField;
import dev.belljar.vm.explain.LiveObjects;
import dev.belljar.vm.registry.Loader;
import dev.belljar.vm.runtime.GuestThread;
import dev.belljar.vm.runtime.Handle;
import dev.belljar.vm.runtime.Initialization;
import dev.belljar.vm.runtime.Mirrors;
import dev.belljar.vm.runtime.Monitor;
import dev.belljar.vm.runtime.Monitors;
import org.jspecify.annotations.Nullable;

/** JDWP's command sets for objects, strings, arrays, class loaders, class objects and modules. */
final class ObjectCommands {
  private final Command command;
  private final GuestThread current;
  private final ObjectIds ids;
  private final PacketReader in;
  private final PacketWriter out;

  ObjectCommands(Command command) {
    this.command = command;
    current = command.thread();
    ids = command.session().ids;
    in = command.in();
    out = command.out();
  }

  void ofObject(int number) {
    switch (number) {
      case 1 -> out.taggedType(in.object().type());
      case 2, 3 -> {
        Handle object = in.object();
        if (number == 2) getValues(command, object.type(), object);
        else setValues(command, object.type(), object);
      }
      case 5 -> monitorInfo(in.object());
      case 6 -> Invocation.on(command, in.object());
      case 7 -> disableCollection(in.readLong());
      case 8 -> ids.hold(current, in.readLong(), -1);
      case 9 -> out.writeBoolean(ids.isCollected(in.readLong()));
      case 10 -> out.taggedObjects(LiveObjects.referrersOf(current, in.object(), limit(in)));
      default -> throw ErrorCode.NOT_IMPLEMENTED.failure();
    }
  }

  private void disableCollection(long id) {
    ErrorCode.INVALID_OBJECT.unless(!ids.isCollected(id));
    ids.hold(current, id, 1);
  }

  /** The most objects that a search is to find. */
  static int limit(PacketReader in) {
    int limit = in.readInt();
    ErrorCode.ILLEGAL_ARGUMENT.unless(limit >= 0);
    return limit == 0 ? Integer.MAX_VALUE : limit;
  }

  /**
   * @param object null if only static fields may be named
   */
  static void getValues(Command command, VmClass type, @Nullable Handle object) {
    int count = command.in().count();
    command.out().writeInt(count);
    for (int i = 0; i < count; i++) {
      VmField field = command.in().field();
      if (field.isStatic()) setConstants(command.thread(), field.holder());
      command.out().value(field.kind(), holderOf(command, field, type, object).get(field));
    }
  }

  /** On HotSpot, constants have their values before their class is initialised. */
  private static void setConstants(GuestThread current, VmClass type) {
    if (Initialization.isDone(current, type) || Initialization.isUnderWay(current, type)) return;
    try (var _ = current.scope()) {
      Initialization.setConstantValues(current, type.fields(), type.current().pool());
    }
  }

  static void setValues(Command command, VmClass type, @Nullable Handle object) {
    for (int left = command.in().count(); left > 0; left--) {
      VmField field = command.in().field();
      holderOf(command, field, type, object).put(field, command.in().bitsFor(field.descriptor()));
      // The compiler may have taken the old value for constant.
      if (field.isFinal()) command.agent().stops.discardCode(command.thread(), null);
    }
  }

  /** The object or the mirror that has the field's value. */
  private static Handle holderOf(
      Command command, VmField field, VmClass type, @Nullable Handle object) {
    ErrorCode.INVALID_FIELDID.unless(type.isSubtypeOf(field.holder()));
    GuestThread current = command.thread();
    if (field.isStatic()) return current.handle(Mirrors.of(current, field.source()));
    if (object == null) throw ErrorCode.INVALID_FIELDID.failure();
    return object;
  }

  private void monitorInfo(Handle object) {
    try (var _ = command.stopTheWorld()) {
      Monitor monitor = Monitors.inflate(current, object.ref());
      GuestThread owner = current.isolate().threads().find(monitor.ownerId());
      out.object(owner == null ? 0 : owner.threadObject);
      out.writeInt(monitor.entryCount());
      out.list(
          current.isolate().threads().all().stream()
              .filter(each -> each != owner && each.awaitedMonitor == monitor)
              .toList(),
          waiter -> out.object(waiter.threadObject));
    }
  }

  void ofString(int number) {
    ErrorCode.NOT_IMPLEMENTED.unless(number == 1);
    out.text(in.instanceOf(Types.STRING, ErrorCode.INVALID_STRING).ref());
  }

  void ofArray(int number) {
    Handle array = in.object();
    ErrorCode.INVALID_ARRAY.unless(array.type().isArray());
    switch (number) {
      case 1 -> out.writeInt(array.length());
      case 2 -> getElements(array, in.readInt(), in.readInt());
      case 3 -> setElements(array, in.readInt(), in.length());
      default -> throw ErrorCode.NOT_IMPLEMENTED.failure();
    }
  }

  private static void checkRange(Handle array, int first, int count) {
    ErrorCode.INVALID_INDEX.unless(first >= 0 && first <= array.length());
    ErrorCode.INVALID_LENGTH.unless(count >= 0 && count <= array.length() - first);
  }

  private void getElements(Handle array, int first, int wanted) {
    int count = wanted == -1 ? array.length() - first : wanted;
    checkRange(array, first, count);
    VmClass component = array.type().component();
    out.writeByte(component.descriptor().charAt(0));
    out.writeInt(count);
    for (int i = 0; i < count; i++) out.element(component.kind(), array.element(first + i));
  }

  private void setElements(Handle array, int first, int count) {
    checkRange(array, first, count);
    String descriptor = array.type().component().descriptor();
    for (int i = 0; i < count; i++) array.setElement(first + i, in.bitsFor(descriptor));
  }

  void ofClassLoader(int number) {
    ErrorCode.NOT_IMPLEMENTED.unless(number == 1);
    Handle object = in.instanceOf(Types.CLASS_LOADER, ErrorCode.INVALID_CLASS_LOADER);
    Loader loader = current.isolate().loaders().of(object);
    out.list(
        command.agent().types.all(current, type -> isVisible(type.elementType(), loader)),
        out::taggedType);
  }

  /** The VM keeps no record of the image's classes that a loader has been asked for. */
  private static boolean isVisible(VmClass type, Loader loader) {
    if (type.isPrimitive() || type.loaderId() == loader.id()) return true;
    if (type.isHidden()) return false;
    if (type.isOfImage() && type.name().startsWith("java/")) return true;
    if (type.isOfImage() && loader.isBuiltIn()) return type.loaderId() < loader.id();
    return loader.recorded(type.name()) == type;
  }

  void ofClassObject(int number) {
    ErrorCode.NOT_IMPLEMENTED.unless(number == 1);
    out.taggedType(in.type());
  }

  void ofModule(int number) {
    Handle module = in.instanceOf(Types.MODULE, ErrorCode.INVALID_MODULE);
    switch (number) {
      case 1 -> out.text(module.getInt("name"));
      case 2 -> out.object(module.getInt("loader"));
      default -> throw ErrorCode.NOT_IMPLEMENTED.failure();
    }
  }
}
