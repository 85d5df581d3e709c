package dev.belljar.vm.jdk.management;

import dev.belljar.vm.binding.Native;
import dev.belljar.vm.binding.NativesOf;
import dev.belljar.vm.explain.Inspection;
import dev.belljar.vm.host.file.GuestPath;
import dev.belljar.vm.host.file.OpenFile;
import dev.belljar.vm.host.file.OpenFlags;
import dev.belljar.vm.jdk.io.Transfers;
import dev.belljar.vm.memory.Ref;
import dev.belljar.vm.outcome.IsolateEndedError;
import dev.belljar.vm.posix.PosixException;
import dev.belljar.vm.runtime.GuestThread;
import dev.belljar.vm.runtime.Handle;
import dev.belljar.vm.runtime.Isolate;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.util.Arrays;

/** Lets a guest dump its own heap, to a file that its grants let it create. */
@NativesOf("com/sun/management/internal/HotSpotDiagnostic")
final class HeapDumpNatives {
  private static final int OWNER_ONLY = 0600;

  private HeapDumpNatives() {}

  @Native
  static void dumpHeap0(GuestThread thread, @Ref int bean, Handle name, boolean onlyLive) {
    GuestPath path = GuestPath.of(Transfers.name(thread, name));
    try (OpenFile file = create(thread, path)) {
      Inspection.from(thread)
          .dumpHeap(
              new BufferedOutputStream(streamTo(thread.isolate(), file), Transfers.CHUNK),
              onlyLive);
    } catch (PosixException e) {
      throw Transfers.ioException(thread, e);
    } catch (IOException e) {
      throw thread.raise("java/io/IOException", e.getMessage());
    }
  }

  private static OpenFile create(GuestThread thread, GuestPath path) throws PosixException {
    try (var _ = thread.blocking()) {
      return thread
          .isolate()
          .host()
          .files()
          .openFile(
              path, OpenFlags.WRITE_ONLY | OpenFlags.CREATE | OpenFlags.EXCLUSIVE, OWNER_ONLY);
    }
  }

  private static OutputStream streamTo(Isolate isolate, OpenFile file) {
    return new OutputStream() {
      @Override
      public void write(int value) throws IOException {
        write(new byte[] {(byte) value}, 0, 1);
      }

      @Override
      public void write(byte[] bytes, int offset, int length) throws IOException {
        // The dump reaches no safepoint, so this is where a kill takes effect.
        if (isolate.hasEnded()) throw new IsolateEndedError();
        try {
          file.write(Arrays.copyOfRange(bytes, offset, offset + length));
        } catch (PosixException e) {
          throw new IOException(e.reason(), e);
        }
      }
    };
  }
}
