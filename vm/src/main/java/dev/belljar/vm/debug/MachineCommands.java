package dev.belljar.vm.debug;

import dev.belljar.vm.classes.VmClass;
import dev.belljar.vm.explain.LiveObjects;
import dev.belljar.vm.guest.JdkFields;
import dev.belljar.vm.outcome.Ending;
import dev.belljar.vm.registry.Global;
import dev.belljar.vm.runtime.GuestThread;
import dev.belljar.vm.runtime.Isolate;
import dev.belljar.vm.runtime.Strings;
import java.io.File;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** JDWP's command set VirtualMachine. */
final class MachineCommands {
  // The agent has all the capabilities that JDWP names, and none of the reserved ones.
  private static final int OLD_CAPABILITIES = 7;
  private static final int CAPABILITIES = 21;
  private static final int RESERVED_CAPABILITIES = 11;

  private static final int KINDS_OF_ID = 5;

  private final Command command;
  private final GuestThread current;
  private final Session session;
  private final PacketReader in;
  private final PacketWriter out;

  MachineCommands(Command command) {
    this.command = command;
    current = command.thread();
    session = command.session();
    in = command.in();
    out = command.out();
  }

  void execute(int number) {
    switch (number) {
      case 1 -> version();
      case 2 -> classesBySignature();
      case 3 -> allClasses(false);
      case 4 -> out.objects(ThreadCommands.allThreads(command));
      case 5 -> topLevelThreadGroups();
      case 6 -> session.end();
      case 7 -> idSizes();
      case 8 -> session.suspend(current, null);
      case 9 -> resume();
      case 10 -> exit();
      case 11 -> out.object(Strings.create(current, in.string()));
      case 12 -> capabilities(OLD_CAPABILITIES, 0);
      case 13 -> classPaths();
      case 14 -> disposeObjects();
      case 15 -> session.holdsEvents = true;
      case 16 -> session.holdsEvents = false;
      case 17 -> capabilities(CAPABILITIES, RESERVED_CAPABILITIES);
      case 18 -> new Redefining(command).start();
      case 19 -> in.string(); // The default stratum matters only to the debugger itself.
      case 20 -> allClasses(true);
      case 21 -> instanceCounts();
      case 22 -> allModules();
      default -> throw ErrorCode.NOT_IMPLEMENTED.failure();
    }
  }

  private void version() {
    String java = System.getProperty("java.version");
    out.string("Java Debug Wire Protocol on Belljar, with JDK " + java);
    out.writeInt(Runtime.version().feature());
    out.writeInt(0);
    out.string(java);
    out.string("Belljar");
  }

  private void classesBySignature() {
    String signature = in.string();
    out.list(
        command.agent().types.all(current, type -> type.descriptor().equals(signature)),
        type -> {
          out.taggedType(type);
          out.writeInt(Types.statusOf(current, type));
        });
  }

  private void allClasses(boolean withGeneric) {
    out.list(
        command.agent().types.all(current, _ -> true),
        type -> {
          out.taggedType(type);
          TypeCommands.signature(out, type, withGeneric);
          out.writeInt(Types.statusOf(current, type));
        });
  }

  private void topLevelThreadGroups() {
    out.writeInt(1);
    out.object(current.isolate().registry().global(Global.SYSTEM_THREAD_GROUP));
  }

  private void idSizes() {
    for (int i = 0; i < KINDS_OF_ID; i++) out.writeInt(Long.BYTES);
  }

  private void resume() {
    command.answerNow();
    session.resume(current, null);
  }

  private void exit() {
    int status = in.readInt();
    command.answerNow();
    current.isolate().end(new Ending.Exited(status));
  }

  private void capabilities(int present, int reserved) {
    for (int i = 0; i < present + reserved; i++) out.writeBoolean(i < present);
  }

  private void classPaths() {
    Isolate isolate = current.isolate();
    out.string(isolate.host().workingDirectory().toAbsolutePath().toString());
    String path = isolate.options().properties().getOrDefault("java.class.path", "");
    out.list(List.of(path.split(File.pathSeparator, -1)), out::string);
    out.writeInt(0);
  }

  private void disposeObjects() {
    for (int left = in.length(); left > 0; left--) session.ids.dispose(in.readLong(), in.readInt());
  }

  private void instanceCounts() {
    List<VmClass> types = new ArrayList<>();
    for (int left = in.count(); left > 0; left--) types.add(in.type());
    Map<VmClass, Long> counts = new HashMap<>();
    LiveObjects.forEach(current, object -> counts.merge(current.classOf(object), 1L, Long::sum));
    out.list(types, type -> out.writeLong(counts.getOrDefault(type, 0L)));
  }

  private void allModules() {
    Set<Integer> modules = new LinkedHashSet<>();
    try (var _ = command.stopTheWorld()) {
      current
          .isolate()
          .registry()
          .updateClassOwners(
              owner -> {
                modules.add(
                    JdkFields.isInstance(current, owner, Types.MODULE)
                        ? owner
                        : JdkFields.reference(current, owner, Types.CLASS_LOADER, "unnamedModule"));
                return owner;
              });
      modules.remove(0);
      out.objects(modules.stream().map(current::handle).toList());
    }
  }
}
