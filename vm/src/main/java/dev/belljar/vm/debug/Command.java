package dev.belljar.vm.debug;

import dev.belljar.vm.classes.Region;
import dev.belljar.vm.runtime.Exceptions;
import dev.belljar.vm.runtime.GuestException;
import dev.belljar.vm.runtime.GuestThread;

/** One command of a debugger's, while the agent's thread carries it out. */
final class Command {
  private final Session session;
  private final GuestThread thread;
  private final int id;
  private final PacketReader in;
  private final PacketWriter out;
  private boolean isAnswered;

  Command(Session session, GuestThread thread, int id, byte[] data) {
    this.session = session;
    this.thread = thread;
    this.id = id;
    in = new PacketReader(thread, session.ids, data);
    out = new PacketWriter(thread, session.ids, session.agent.suspensions.isAnySuspended());
  }

  Session session() {
    return session;
  }

  DebugAgent agent() {
    return session.agent;
  }

  /** The agent's thread. */
  GuestThread thread() {
    return thread;
  }

  int id() {
    return id;
  }

  PacketReader in() {
    return in;
  }

  PacketWriter out() {
    return out;
  }

  /** Sends what has been written, before the command has its effect. */
  void answerNow() {
    if (!isAnswered) session.send(out.asReply(id, 0));
    isAnswered = true;
  }

  /** Leaves the answer to another thread. */
  void answerLater() {
    isAnswered = true;
  }

  /** Keeps all other threads still until the region is closed. */
  Region stopTheWorld() {
    return thread.isolate().collector().stopTheWorld(thread);
  }

  void execute(int set, int number) {
    try (var _ = thread.scope()) {
      dispatch(set, number);
      answerNow();
    } catch (ErrorCode.Failure failure) {
      session.refuse(id, failure.code);
    } catch (GuestException e) {
      boolean isFull = Exceptions.isPending(thread, Exceptions.OUT_OF_MEMORY);
      thread.takeException();
      session.refuse(id, isFull ? ErrorCode.OUT_OF_MEMORY : ErrorCode.INTERNAL);
    }
  }

  private void dispatch(int set, int number) {
    switch (set) {
      case 1 -> new MachineCommands(this).execute(number);
      case 2 -> new TypeCommands(this).ofReferenceType(number);
      case 3 -> new TypeCommands(this).ofClassType(number);
      case 4 -> new TypeCommands(this).ofArrayType(number);
      case 5 -> new TypeCommands(this).ofInterfaceType(number);
      case 6 -> new MethodCommands(this).execute(number);
      case 9 -> new ObjectCommands(this).ofObject(number);
      case 10 -> new ObjectCommands(this).ofString(number);
      case 11 -> new ThreadCommands(this).ofThread(number);
      case 12 -> new ThreadCommands(this).ofGroup(number);
      case 13 -> new ObjectCommands(this).ofArray(number);
      case 14 -> new ObjectCommands(this).ofClassLoader(number);
      case 15 -> ofEventRequest(number);
      case 16 -> FrameCommands.execute(this, number);
      case 17 -> new ObjectCommands(this).ofClassObject(number);
      case 18 -> new ObjectCommands(this).ofModule(number);
      default -> throw ErrorCode.NOT_IMPLEMENTED.failure();
    }
  }

  private void ofEventRequest(int number) {
    switch (number) {
      case 1 -> {
        EventRequest request = EventRequest.read(session.nextId(), thread, in);
        out.writeInt(request.id());
        session.add(thread, request);
      }
      case 2 -> {
        EventKind kind = EventKind.of(in.readByte());
        int requestId = in.readInt();
        session.remove(thread, each -> each.kind() == kind && each.id() == requestId);
      }
      case 3 -> session.remove(thread, each -> each.kind() == EventKind.BREAKPOINT);
      default -> throw ErrorCode.NOT_IMPLEMENTED.failure();
    }
  }
}
