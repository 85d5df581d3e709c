package dev.belljar.vm.debug;

import dev.belljar.vm.host.net.DebugConnection;
import dev.belljar.vm.runtime.GuestThread;
import dev.belljar.vm.runtime.Isolate;
import java.io.DataInputStream;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** All that belongs to one debugger, from its handshake until it leaves. */
final class Session {
  private static final long PAUSE_NANOS = TimeUnit.MILLISECONDS.toNanos(1);

  final DebugAgent agent;
  final ObjectIds ids;
  private final DebugConnection connection;
  private final List<EventRequest> requests = new CopyOnWriteArrayList<>();
  private final AtomicInteger lastId = new AtomicInteger();
  volatile boolean holdsEvents;
  private volatile boolean isOver;

  /** An event, and the request that it answers. One that needs no request has the id zero. */
  record Match(Event event, int requestId, EventRequest.SuspendPolicy policy) {}

  Session(DebugAgent agent, Isolate isolate, DebugConnection connection) {
    this.agent = agent;
    this.connection = connection;
    ids = new ObjectIds(isolate.registry());
  }

  /** Answers commands until the debugger leaves. */
  void serve(GuestThread current) {
    try {
      while (!isOver) serveOne(current);
    } catch (IOException gone) {
      // A debugger that vanishes has left like any other.
    }
  }

  private void serveOne(GuestThread current) throws IOException {
    while (connection.isCongested()) current.sleep(PAUSE_NANOS);
    DataInputStream input = new DataInputStream(connection.input());
    int id;
    int set;
    int number;
    byte[] data;
    try (var _ = current.blocking()) {
      long size = Integer.toUnsignedLong(input.readInt()) - PacketWriter.HEADER_SIZE;
      id = input.readInt();
      boolean isReply = (input.readUnsignedByte() & PacketWriter.REPLY_FLAG) != 0;
      set = input.readUnsignedByte();
      number = input.readUnsignedByte();
      if (size < 0 || size > PacketWriter.MAX_DATA) refuse(id, ErrorCode.INVALID_LENGTH);
      if (size < 0) throw new IOException("there is no telling where the next packet starts");
      if (size > PacketWriter.MAX_DATA || isReply) {
        input.skipNBytes(size);
        return;
      }
      // This takes memory only as the bytes come.
      data = input.readNBytes((int) size);
      if (data.length < size) throw new IOException("the packet is cut short");
    }
    new Command(this, current, id, data).execute(set, number);
  }

  void send(byte[] packet) {
    connection.send(packet);
  }

  void refuse(int commandId, ErrorCode error) {
    send(new PacketWriter(null, ids, false).asReply(commandId, error.number));
  }

  int nextId() {
    return lastId.incrementAndGet();
  }

  List<EventRequest> requests() {
    return requests;
  }

  void add(GuestThread current, EventRequest request) {
    if (!(request.filter(Filter.Stepping.class) instanceof Filter.Stepping(Step step))) {
      requests.add(request);
      if (request.kind().affectsCode()) agent.stops.refresh(current);
      return;
    }
    step.setFilter(request::admits);
    try (var _ = agent.suspensions.holding(current, step.thread);
        var _ = current.isolate().collector().stopTheWorld(current)) {
      ErrorCode.INVALID_THREAD.unless(agent.suspensions.threads().contains(step.thread));
      step.startFrom(Frame.newest(current, step.thread));
      requests.add(request);
      step.thread.setStep(step);
    }
  }

  void remove(GuestThread current, Predicate<EventRequest> unwanted) {
    List<EventRequest> gone = requests.stream().filter(unwanted).toList();
    requests.removeAll(gone);
    for (EventRequest each : gone)
      if (each.filter(Filter.Stepping.class) instanceof Filter.Stepping(Step step)
          && step.thread.step() == step) step.thread.setStep(null);
    if (gone.stream().anyMatch(each -> each.kind().affectsCode())) agent.stops.refresh(current);
  }

  boolean hasRequestFor(Step step) {
    return requests.stream().anyMatch(each -> each.filters().contains(new Filter.Stepping(step)));
  }

  boolean isAffectedBy(Event event) {
    for (EventRequest each : requests) if (each.isAffectedBy(event)) return true;
    return false;
  }

  /** Counts the events against the requests. This does not reach a safepoint. */
  List<Match> match(List<Event> events) {
    List<Match> matches = new ArrayList<>();
    for (Event event : events)
      for (EventRequest each : requests)
        if (each.matches(event)) matches.add(new Match(event, each.id(), each.policy()));
    return matches;
  }

  /** Suspends what the events ask for, and sends them as one packet. */
  void report(GuestThread current, List<Match> matches) {
    DebuggedThread thread = matches.getFirst().event().thread;
    while ((holdsEvents || connection.isCongested()) && !isOver) {
      if (thread != null && thread.isPopping()) break;
      current.sleep(PAUSE_NANOS);
    }
    var policy = Collections.max(matches.stream().map(Match::policy).toList());
    if (thread == null && policy != EventRequest.SuspendPolicy.NONE)
      policy = EventRequest.SuspendPolicy.ALL;
    byte[] packet = packetOf(current, policy, matches);
    if (policy == EventRequest.SuspendPolicy.NONE
        || suspend(current, policy == EventRequest.SuspendPolicy.ALL ? null : thread)) send(packet);
  }

  /**
   * @param current null if the events name no object
   */
  byte[] packetOf(
      @Nullable GuestThread current, EventRequest.SuspendPolicy policy, List<Match> matches) {
    PacketWriter out = new PacketWriter(current, ids, policy != EventRequest.SuspendPolicy.NONE);
    out.writeByte(policy.ordinal());
    out.list(
        matches,
        match -> {
          Event event = match.event();
          out.writeByte(event.kind.number);
          out.writeInt(match.requestId());
          if (event.kind != EventKind.VM_DEATH && event.kind != EventKind.CLASS_UNLOAD)
            out.object(event.thread == null ? 0 : event.thread.guest.threadObject);
          event.details.accept(out);
        });
    return out.asEvents(nextId());
  }

  /**
   * Suspends and waits for the halts. Returns false if the debugger has left.
   *
   * @param only null for all threads
   */
  boolean suspend(GuestThread current, @Nullable DebuggedThread only) {
    synchronized (this) {
      if (isOver) return false;
      agent.suspensions.add(only, 1);
    }
    agent.suspensions.awaitHalts(current);
    return true;
  }

  /**
   * @param only null for all threads
   */
  void resume(GuestThread current, @Nullable DebuggedThread only) {
    // Before a thread can report its next event, whose objects must stay pinned.
    if (only == null ? agent.suspensions.countOfAll() <= 1 : isLastSuspended(only))
      ids.unpinAll(current);
    agent.suspensions.add(only, -1);
  }

  private boolean isLastSuspended(DebuggedThread thread) {
    return agent.suspensions.threads().stream()
        .allMatch(each -> each.suspendCount <= (each == thread ? 1 : 0));
  }

  /** No more commands are read, and no more threads suspended. */
  synchronized void end() {
    isOver = true;
  }
}
