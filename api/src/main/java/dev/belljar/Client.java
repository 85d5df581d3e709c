package dev.belljar;

import dev.belljar.vm.host.process.ClientProcess;
import dev.belljar.vm.host.stream.Descriptor;
import dev.belljar.vm.posix.CString;
import dev.belljar.vm.posix.PosixException;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;

/**
 * A process that has called a {@link Daemon}, and waits to be told how to exit. A guest can run
 * {@linkplain Settings.Builder#onBehalfOf on its behalf}.
 */
public final class Client implements AutoCloseable {
  private final ClientProcess process;

  Client(ClientProcess process) {
    this.process = process;
  }

  /** {@return what it gave to {@link Daemon#call}} */
  public List<String> words() {
    return process.words();
  }

  /** {@return the id of its process} */
  public long pid() {
    return ClientProcess.idOf(process);
  }

  /** {@return its working directory} */
  public Path directory() {
    return process.directory();
  }

  /** {@return the value of one of its environment variables} */
  public Optional<String> variable(String name) {
    return Optional.ofNullable(process.environment().get(CString.of(name))).map(CString::toString);
  }

  /** {@return its standard output, without a buffer} */
  public OutputStream stdout() {
    return new Output(1);
  }

  /** {@return its standard error, without a buffer} */
  public OutputStream stderr() {
    return new Output(2);
  }

  /**
   * {@return whether a path, such as {@code /dev/stdout} or {@code /dev/fd/63}, names another file
   * in each process} A guest gets the client's file, but the host gets its own.
   */
  public static boolean isPerProcess(String path) {
    return ClientProcess.isOwnName(path);
  }

  /**
   * From now on the isolate gets the client's signals, and is killed if the client dies. Before
   * that, a signal ends the client.
   */
  public void attach(Isolate isolate) {
    process.attach(
        new ClientProcess.Recipient() {
          @Override
          public void signal(String name) {
            isolate.signal(name);
          }

          @Override
          public void abandon() {
            isolate.inVm().kill("its client has gone");
          }
        });
  }

  /** Lets it exit, and closes it. Close its isolate first. */
  public void exit(int status) {
    process.exit(status);
  }

  /** Tells it that nothing was done, and closes it. */
  public void refuse() {
    process.refuse();
  }

  /** Unless it has been told something else, it takes the daemon for dead. */
  @Override
  public void close() {
    process.close(null);
  }

  ClientProcess inVm() {
    return process;
  }

  private final class Output extends OutputStream {
    private final int fd;

    Output(int fd) {
      this.fd = fd;
    }

    @Override
    public void write(int value) throws IOException {
      write(new byte[] {(byte) value}, 0, 1);
    }

    @Override
    public void write(byte[] bytes, int offset, int length) throws IOException {
      try (Descriptor stream = process.useStream(fd)) {
        stream.write(Arrays.copyOfRange(bytes, offset, offset + length));
      } catch (PosixException e) {
        throw new IOException(e.reason(), e);
      }
    }
  }
}
