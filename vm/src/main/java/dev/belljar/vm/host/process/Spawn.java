package dev.belljar.vm.host.process;

import dev.belljar.vm.host.process.Message.Kind;
import dev.belljar.vm.host.stream.BlockingCalls;
import dev.belljar.vm.host.stream.DescriptorTable;
import dev.belljar.vm.posix.CString;
import dev.belljar.vm.posix.Errno;
import dev.belljar.vm.posix.Libc;
import dev.belljar.vm.posix.PosixException;
import java.io.File;
import java.lang.foreign.Arena;
import java.lang.foreign.ValueLayout;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A program to start, as {@code posix_spawn} takes it.
 *
 * @param command the program as the guest named it, and its arguments
 * @param environment each variable as {@code NAME=value}
 * @param directory null for the host's
 * @param streams the system's descriptors that become its input, output and error
 * @param ownSession whether it leads a session, by which all that it starts can be found
 * @param searchPath the folders in which a bare name is looked for
 */
@SuppressWarnings("ArrayRecordComponent") // Never compared.
public record Spawn(
    List<CString> command,
    List<CString> environment,
    @Nullable CString directory,
    int[] streams,
    boolean ownSession,
    CString searchPath) {
  private static final int SETSIGMASK = 0x08;
  private static final int SETSID = 0x80;
  private static final int OPAQUE_SIZE = 512;
  private static final CString SHELL = new CString("/bin/sh");

  /** Sends it to a client, which is to start it. */
  void send(Link errand) throws PosixException {
    errand.send(Message.of(Kind.DETAIL, 0, raw(command)));
    errand.send(Message.of(Kind.DETAIL, 0, raw(environment)));
    List<CString> places = directory == null ? List.of(searchPath) : List.of(searchPath, directory);
    errand.send(Message.of(Kind.DETAIL, ownSession ? 1 : 0, raw(places), streams));
  }

  /** The caller closes the streams. */
  static Spawn receive(Link errand) throws PosixException {
    List<CString> command = strings(errand.expect(Kind.DETAIL, 0));
    List<CString> environment = strings(errand.expect(Kind.DETAIL, 0));
    Message rest = errand.expect(Kind.DETAIL, DescriptorTable.STANDARD_STREAMS);
    List<CString> places = strings(rest);
    return new Spawn(
        command,
        environment,
        places.size() > 1 ? places.get(1) : null,
        rest.descriptors(),
        rest.number() != 0,
        places.getFirst());
  }

  private static List<String> raw(List<CString> strings) {
    return strings.stream().map(CString::raw).toList();
  }

  private static List<CString> strings(Message message) {
    return message.words().stream().map(CString::new).toList();
  }

  /**
   * @param calls of whoever is to wait for the child
   */
  public Child start(BlockingCalls calls) throws PosixException {
    return new Child.Own(search(), calls);
  }

  /**
   * Replaces this process with a program, which gets its environment. It returns only by failing.
   */
  public static void replaceProcess(List<CString> command) throws PosixException {
    try (Arena arena = Arena.ofConfined()) {
      Libc.EXECV.call(command.getFirst(), pointers(command, arena));
    }
  }

  private int search() throws PosixException {
    CString program = command.getFirst();
    if (program.raw().isEmpty()) throw new PosixException(Errno.ENOENT);
    if (program.raw().contains("/")) return startFile(program);
    int errno = Errno.ENOENT;
    for (String folder : searchPath.raw().split(":", -1)) {
      CString file = new CString(folder.isEmpty() ? "." : folder).resolve(program);
      try {
        if (file.isAbsolute()) Libc.FACCESSAT.call(0, file, 0, 0);
        return startFile(file);
      } catch (PosixException e) {
        if (e.errno() == Errno.EACCES) errno = e.errno();
        else if (e.errno() != Errno.ENOENT && e.errno() != Errno.ENOTDIR) throw e;
      }
    }
    throw new PosixException(errno);
  }

  /** By tradition, a program in no known format is a shell script. */
  private int startFile(CString file) throws PosixException {
    try {
      return execute(file, command);
    } catch (PosixException e) {
      if (e.errno() != Errno.ENOEXEC) throw e;
      List<CString> script = new ArrayList<>(command);
      script.set(0, file);
      script.addFirst(SHELL);
      return execute(SHELL, script);
    }
  }

  private int execute(CString file, List<CString> arguments) throws PosixException {
    try (Arena arena = Arena.ofConfined()) {
      long attributes = arena.allocate(OPAQUE_SIZE, Long.BYTES).address();
      long actions = arena.allocate(OPAQUE_SIZE, Long.BYTES).address();
      // The child blocks no signal, whichever the host's thread does.
      Libc.POSIX_SPAWNATTR_INIT.call(attributes);
      Libc.POSIX_SPAWNATTR_SETFLAGS.call(attributes, SETSIGMASK | (ownSession ? SETSID : 0));
      Libc.POSIX_SPAWN_FILE_ACTIONS_INIT.call(actions);
      try {
        addActions(actions);
        int[] pid = new int[1];
        Libc.POSIX_SPAWN.call(
            pid,
            file,
            actions,
            attributes,
            pointers(arguments, arena),
            pointers(environment, arena));
        return pid[0];
      } finally {
        Libc.POSIX_SPAWN_FILE_ACTIONS_DESTROY.callQuietly(actions);
      }
    }
  }

  private void addActions(long actions) throws PosixException {
    for (int i = 0; i < streams.length; i++)
      Libc.POSIX_SPAWN_FILE_ACTIONS_ADDDUP2.call(actions, streams[i], i);
    if (directory != null) Libc.POSIX_SPAWN_FILE_ACTIONS_ADDCHDIR_NP.call(actions, directory);
    // The host's own library does not mark its descriptors to be closed.
    for (String name :
        Objects.requireNonNullElse(new File("/proc/self/fd").list(), new String[0])) {
      int fd = Integer.parseInt(name);
      if (fd >= streams.length) Libc.POSIX_SPAWN_FILE_ACTIONS_ADDCLOSE.call(actions, fd);
    }
  }

  /** The pointers to copies of the strings, and then null. */
  private static long[] pointers(List<CString> strings, Arena arena) {
    long[] pointers = new long[strings.size() + 1];
    for (int i = 0; i < strings.size(); i++)
      pointers[i] =
          arena.allocateFrom(ValueLayout.JAVA_BYTE, strings.get(i).terminated()).address();
    return pointers;
  }
}
