package dev.belljar.vm.host.process;

import dev.belljar.vm.host.stream.BlockingCalls;
import dev.belljar.vm.host.stream.CountedOutput;
import dev.belljar.vm.host.stream.Descriptor;
import dev.belljar.vm.host.stream.DescriptorTable;
import dev.belljar.vm.host.stream.HelperThreads;
import dev.belljar.vm.host.stream.SystemDescriptor;
import dev.belljar.vm.memory.Raw;
import dev.belljar.vm.posix.PosixException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Future;

/**
 * Joins a child's three standard streams to the guest's descriptors. A child can be handed one of
 * the system's. An embedder's stream, or output that is counted, is copied over a pipe.
 */
final class ChildStreams implements AutoCloseable {
  private static final int BUFFER_SIZE = 8 << 10;

  private final DescriptorTable descriptors;
  private final BlockingCalls calls;
  private final HelperThreads helpers;

  /** What is closed once the child has its own. */
  private final List<Descriptor> borrowed = new ArrayList<>();

  /** The guest's ends of new pipes, or -1. They are closed again if the child does not start. */
  private final int[] guestEnds = {-1, -1, -1};

  private final List<Copy> copies = new ArrayList<>();
  private boolean started;

  private record Copy(Descriptor from, Descriptor to, boolean isOutput) {}

  ChildStreams(DescriptorTable descriptors, BlockingCalls calls, HelperThreads helpers) {
    this.descriptors = descriptors;
    this.calls = calls;
    this.helpers = helpers;
  }

  /**
   * Returns the system's descriptor for the child. See {@link HostProcesses#start} for the guest's.
   */
  int connect(int stream, int fd) throws PosixException {
    Descriptor given = fd == HostProcesses.PIPE ? null : borrow(descriptors.use(fd));
    SystemDescriptor direct =
        given == null || (given instanceof CountedOutput output && !output.isUnlimited())
            ? null
            : given.asOrNull(SystemDescriptor.class);
    if (direct != null) return direct.fd();
    List<SystemDescriptor> ends = SystemDescriptor.pipe(calls);
    ends.forEach(this::borrow);
    SystemDescriptor near = ends.get(stream == 0 ? 1 : 0);
    if (given == null) guestEnds[stream] = descriptors.share(near);
    else copies.add(stream == 0 ? new Copy(given, near, false) : new Copy(near, given, true));
    return ends.get(stream == 0 ? 0 : 1).fd();
  }

  private Descriptor borrow(Descriptor descriptor) {
    borrowed.add(descriptor);
    return descriptor;
  }

  /** Gives the guest its ends, starts the copying, and returns that of the child's output. */
  List<Future<?>> childStarted(int[] streams) throws PosixException {
    started = true;
    System.arraycopy(guestEnds, 0, streams, 0, guestEnds.length);
    List<Future<?>> outputs = new ArrayList<>();
    for (Copy copy : copies) {
      var _ = copy.from.tryRetain() & copy.to.tryRetain();
      try {
        Future<?> copying = helpers.start(() -> run(copy));
        if (copy.isOutput) outputs.add(copying);
      } catch (PosixException ended) {
        copy.from.closeQuietly();
        copy.to.closeQuietly();
      }
    }
    return outputs;
  }

  private static boolean run(Copy copy) {
    long buffer = Raw.UNSAFE.allocateMemory(BUFFER_SIZE);
    try (Descriptor from = copy.from;
        Descriptor to = copy.to) {
      for (int count; (count = from.read(buffer, BUFFER_SIZE, Descriptor.CURRENT)) > 0; )
        to.writeFully(buffer, count);
      return true;
    } catch (PosixException e) {
      return false;
    } finally {
      Raw.UNSAFE.freeMemory(buffer);
    }
  }

  @Override
  public void close() throws PosixException {
    borrowed.forEach(Descriptor::closeQuietly);
    for (int fd : guestEnds) if (!started && fd >= 0) descriptors.close(fd);
  }
}
