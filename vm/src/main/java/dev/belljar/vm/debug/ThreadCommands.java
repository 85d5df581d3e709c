package dev.belljar.vm.debug;

import dev.belljar.vm.bytecode.Kind;
import dev.belljar.vm.classfile.Descriptors;
import dev.belljar.vm.jdk.lang.ThreadLife;
import dev.belljar.vm.memory.Ref;
import dev.belljar.vm.runtime.GuestThread;
import dev.belljar.vm.runtime.Handle;
import dev.belljar.vm.runtime.Monitor;
import dev.belljar.vm.runtime.ThreadStatus;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** JDWP's command sets ThreadReference and ThreadGroupReference. */
final class ThreadCommands {
  // JDWP's states of a thread.
  private static final int NOT_STARTED = -1;
  private static final int ZOMBIE = 0;
  private static final int RUNNING = 1;
  private static final int SLEEPING = 2;
  private static final int MONITOR = 3;
  private static final int WAIT = 4;

  private final Command command;
  private final GuestThread current;
  private final PacketReader in;
  private final PacketWriter out;

  ThreadCommands(Command command) {
    this.command = command;
    current = command.thread();
    in = command.in();
    out = command.out();
  }

  void ofThread(int number) {
    Handle object = in.threadObject();
    DebuggedThread thread = DebuggedThread.runnerOf(current, object);
    Session session = command.session();
    switch (number) {
      case 1 -> out.text(object.getInt("name"));
      case 2 -> {
        if (thread != null) session.suspend(current, thread);
      }
      case 3 -> {
        command.answerNow();
        if (thread != null) session.resume(current, thread);
      }
      case 4 -> {
        out.writeInt(statusOf(object, thread));
        out.writeInt(thread != null && thread.suspendCount > 0 ? 1 : 0);
      }
      case 5 -> out.object(statusOf(object, thread) == ZOMBIE ? 0 : groupOf(object));
      case 10 -> stop(object, alive(thread));
      case 11 -> interrupt(object);
      case 12 -> out.writeInt(thread == null ? 0 : thread.suspendCount);
      case 15 -> out.writeBoolean(ThreadLife.isVirtual(current, object.ref()));
      case 6, 7, 8, 9, 13, 14 -> ofSuspended(number, alive(thread));
      default -> throw ErrorCode.NOT_IMPLEMENTED.failure();
    }
  }

  private static DebuggedThread alive(@Nullable DebuggedThread thread) {
    if (thread == null) throw ErrorCode.INVALID_THREAD.failure();
    return thread;
  }

  private void ofSuspended(int number, DebuggedThread thread) {
    try (var _ = command.stopTheWorld()) {
      List<Frame> frames = FrameCommands.framesOf(command, thread);
      switch (number) {
        case 6 -> frames(thread, frames);
        case 7 -> out.writeInt(frames.size());
        case 8 -> ownedMonitors(frames, false);
        case 9 -> out.taggedObject(contendedMonitor(thread.guest));
        case 13 -> ownedMonitors(frames, true);
        default -> forceEarlyReturn(thread, frames);
      }
    }
  }

  private static int statusOf(Handle object, @Nullable DebuggedThread thread) {
    if (thread == null) {
      Handle holder = object.getObject("holder");
      return holder.isNull() || holder.getInt("threadStatus") == 0 ? NOT_STARTED : ZOMBIE;
    }
    return switch (thread.guest.waits.status()) {
      case RUNNABLE -> RUNNING;
      case SLEEPING -> SLEEPING;
      case BLOCKED -> MONITOR;
      case WAITING, TIMED_WAITING, PARKED, TIMED_PARKED -> WAIT;
      case TERMINATED -> ZOMBIE;
    };
  }

  private static @Ref int groupOf(Handle thread) {
    Handle holder = thread.getObject("holder");
    return holder.isNull() ? 0 : holder.getInt("group");
  }

  private void stop(Handle object, DebuggedThread thread) {
    Handle throwable = in.instanceOf("java/lang/Throwable", ErrorCode.INVALID_OBJECT);
    thread.orderThrow(new Value(current, Kind.REFERENCE, throwable.ref()));
    if (thread.guest.waits.status() != ThreadStatus.RUNNABLE) interrupt(object);
  }

  private void interrupt(Handle object) {
    object.put("interrupted", true);
    ThreadLife.unpark(current, object.ref());
    if (ThreadLife.runnerOf(current, object.ref()) instanceof GuestThread runner) runner.wake();
  }

  private void frames(DebuggedThread thread, List<Frame> frames) {
    int first = in.readInt();
    int wanted = in.readInt();
    ErrorCode.INVALID_INDEX.unless(first >= 0 && first <= frames.size());
    int count = wanted == -1 ? frames.size() - first : wanted;
    ErrorCode.INVALID_LENGTH.unless(count >= 0 && count <= frames.size() - first);
    out.writeInt(count);
    for (int depth = first; depth < first + count; depth++) {
      out.writeLong(FrameCommands.idOf(thread, frames.size() - depth));
      out.location(frames.get(depth).location());
    }
  }

  /** A monitor that several frames have entered belongs to the newest. */
  private void ownedMonitors(List<Frame> frames, boolean withDepths) {
    Map<Handle, Integer> depths = new LinkedHashMap<>();
    for (int depth = 0; depth < frames.size(); depth++)
      for (Handle monitor : frames.get(depth).monitors())
        if (depths.keySet().stream().noneMatch(known -> known.ref() == monitor.ref()))
          depths.put(monitor, depth);
    out.list(
        depths.entrySet(),
        each -> {
          out.taggedObject(each.getKey().ref());
          if (withDepths) out.writeInt(each.getValue());
        });
  }

  private static @Ref int contendedMonitor(GuestThread thread) {
    Monitor monitor = thread.awaitedMonitor;
    return monitor == null || thread.waits.status() != ThreadStatus.BLOCKED ? 0 : monitor.object();
  }

  private void forceEarlyReturn(DebuggedThread thread, List<Frame> frames) {
    ErrorCode.NO_MORE_FRAMES.unless(!frames.isEmpty());
    ErrorCode.OPAQUE_FRAME.unless(!frames.getFirst().isNative());
    Value value = in.value();
    String result = Descriptors.returnType(frames.getFirst().method().descriptor());
    ErrorCode.TYPE_MISMATCH.unless(value.fits(current, result));
    thread.orderReturn(value);
  }

  /** The live threads' objects, the oldest first. */
  static List<Handle> allThreads(Command command) {
    GuestThread current = command.thread();
    List<Handle> objects = new ArrayList<>();
    for (DebuggedThread thread : command.agent().suspensions.threads()) {
      Handle object = current.handle(thread.guest.threadObject);
      if (DebuggedThread.runnerOf(current, object) == thread
          && (!thread.isVirtual() || command.agent().options.listsVirtualThreads()))
        objects.add(object);
    }
    objects.sort(Comparator.comparingLong(object -> object.getLong("tid")));
    return objects;
  }

  void ofGroup(int number) {
    Handle group = in.instanceOf(Types.THREAD_GROUP, ErrorCode.INVALID_THREAD_GROUP);
    switch (number) {
      case 1 -> out.text(group.getInt("name"));
      case 2 -> out.object(group.getInt("parent"));
      case 3 -> children(group);
      default -> throw ErrorCode.NOT_IMPLEMENTED.failure();
    }
  }

  private void children(Handle group) {
    List<Handle> threads = allThreads(command);
    threads.removeIf(
        each -> groupOf(each) != group.ref() || ThreadLife.isVirtual(current, each.ref()));
    out.objects(threads);
    List<Handle> groups = elementsOf(group.getObject("groups"));
    for (Handle weak : elementsOf(group.getObject("weaks"))) groups.add(weak.getObject("referent"));
    groups.removeIf(Handle::isNull);
    out.objects(groups);
  }

  /** Those that are not null, of an array that may be. */
  private static List<Handle> elementsOf(Handle array) {
    List<Handle> elements = new ArrayList<>();
    for (int i = 0; !array.isNull() && i < array.length(); i++)
      if (array.element(i) != 0) elements.add(array.objectElement(i));
    return elements;
  }
}
