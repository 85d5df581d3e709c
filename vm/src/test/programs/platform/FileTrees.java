// unrepeatable: a watch service
// java.nio.file: attributes, links, copies, moves, directory streams, stores and watching.
import module java.base;

public class FileTrees {
  static Path root;

  public static void main(String[] args) throws Exception {
    root = Files.createTempDirectory("trees").toRealPath();
    Path file = Files.writeString(root.resolve("file"), "content");
    Path folder = Files.createDirectories(root.resolve("a/b"));
    failures(file, folder);
    attributes(file);
    links(file);
    streams(folder);
    watch(Files.createDirectory(root.resolve("watched")));
    show("image", () -> Files.size(Path.of(URI.create("jrt:/java.sql/java/sql/Date.class"))));
    remove(root);
  }

  static void failures(Path file, Path folder) {
    show("read missing", () -> Files.readString(root.resolve("none")));
    show("read folder", () -> Files.readString(folder));
    show("create twice", () -> Files.createFile(file));
    show("folder twice", () -> Files.createDirectory(folder));
    show("below a file", () -> Files.createFile(file.resolve("x")));
    show("delete full", () -> Files.deleteIfExists(folder.getParent()));
    show("list a file", () -> Files.list(file));
    show("not a link", () -> Files.readSymbolicLink(file));
    show("long name", () -> Files.createFile(root.resolve("n".repeat(300))));
    show("move onto", () -> Files.move(file, folder));
    show("move into itself", () -> Files.move(folder.getParent(), folder.resolve("c")));
    show("atomic onto folder", () -> Files.move(file, folder, StandardCopyOption.ATOMIC_MOVE));
  }

  static void attributes(Path file) throws IOException {
    Files.setLastModifiedTime(file, FileTime.from(Instant.parse("2001-02-03T04:05:06.123456789Z")));
    Files.setPosixFilePermissions(file, PosixFilePermissions.fromString("rwxr-----"));
    Path copy = Files.copy(file, root.resolve("copy"), StandardCopyOption.COPY_ATTRIBUTES);
    show(
        "copied",
        () ->
            new TreeMap<>(
                Files.readAttributes(copy, "unix:mode,size,nlink,lastModifiedTime,owner,group")));
    var users = file.getFileSystem().getUserPrincipalLookupService();
    show(
        "owner",
        () ->
            users
                .lookupPrincipalByName(Files.getOwner(file).getName())
                .equals(Files.getOwner(copy)));
    show("nobody", () -> users.lookupPrincipalByName("no such user"));
    show(
        "store",
        () ->
            Files.getFileStore(file).type()
                + " "
                + (Files.getFileStore(file).getUsableSpace() > 0));
    if (Files.getFileStore(file).supportsFileAttributeView("user")) {
      Files.setAttribute(file, "user:colour", new byte[] {1, 2});
      show("extended", () -> Arrays.toString((byte[]) Files.getAttribute(file, "user:colour")));
    }
    Path odd = Files.createFile(Path.of(URI.create(root.toUri() + "odd%FF%C3%A9")));
    try (var found = Files.newDirectoryStream(root, "odd*")) {
      show("name that is not text", () -> found.iterator().next().equals(odd));
    }
  }

  static void links(Path file) throws IOException {
    Path hard = Files.createLink(root.resolve("hard"), file);
    Path soft = Files.createSymbolicLink(root.resolve("soft"), Path.of("a/../file"));
    Path loop = Files.createSymbolicLink(root.resolve("loop"), Path.of("loop"));
    show("same", () -> Files.isSameFile(hard, soft) + " " + Files.getAttribute(file, "unix:nlink"));
    show("target", () -> Files.readSymbolicLink(soft) + " " + soft.toRealPath());
    show("no follow", () -> Files.newInputStream(soft, LinkOption.NOFOLLOW_LINKS));
    show("loop", () -> Files.exists(loop) + " " + Files.exists(loop, LinkOption.NOFOLLOW_LINKS));
    show("read loop", () -> Files.size(loop));
    show(
        "copy link",
        () ->
            Files.isSymbolicLink(
                Files.copy(soft, root.resolve("soft2"), LinkOption.NOFOLLOW_LINKS)));
  }

  static void streams(Path folder) throws IOException {
    try (var outer = (SecureDirectoryStream<Path>) Files.newDirectoryStream(folder.getParent());
        var inner = outer.newDirectoryStream(Path.of("b"))) {
      inner
          .newByteChannel(Path.of("n"), Set.of(StandardOpenOption.CREATE, StandardOpenOption.WRITE))
          .close();
      inner.move(Path.of("n"), outer, Path.of("m"));
      show(
          "relative",
          () ->
              outer
                  .getFileAttributeView(Path.of("m"), BasicFileAttributeView.class)
                  .readAttributes()
                  .isRegularFile());
      outer.deleteFile(Path.of("m"));
    }
    try (var channel = FileChannel.open(folder)) {
      channel.force(true);
    }
  }

  static void watch(Path folder) throws Exception {
    try (WatchService watcher = folder.getFileSystem().newWatchService()) {
      folder.register(
          watcher, StandardWatchEventKinds.ENTRY_CREATE, StandardWatchEventKinds.ENTRY_DELETE);
      Files.delete(Files.createFile(folder.resolve("brief")));
      for (int seen = 0; seen < 2; ) {
        WatchKey key = watcher.take();
        for (WatchEvent<?> event : key.pollEvents()) {
          System.out.println(++seen + " " + event.kind() + " " + event.context());
        }
        key.reset();
      }
    }
  }

  interface Step {
    Object run() throws Exception;
  }

  static void show(String what, Step step) {
    String result;
    try {
      result = String.valueOf(step.run());
    } catch (Exception e) {
      result = e.toString();
    }
    System.out.println(what + ": " + result.replace(root.toString(), "ROOT"));
  }

  static void remove(Path tree) throws IOException {
    try (Stream<Path> paths = Files.walk(tree)) {
      for (Path path : paths.sorted(Comparator.reverseOrder()).toList()) Files.delete(path);
    }
  }
}
