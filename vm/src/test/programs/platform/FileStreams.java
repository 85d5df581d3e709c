// java.io: streams, random access and File, with the messages of their failures.
import module java.base;

public class FileStreams {
  static Path root;

  public static void main(String[] args) throws Exception {
    root = Files.createTempDirectory("streams").toRealPath();
    streams(root.resolve("a").toFile());
    randomAccess(root.resolve("b").toFile());
    files(root.toFile());
    remove(root);
  }

  static void streams(File file) throws IOException {
    show("missing", () -> new FileInputStream(file));
    show("folder", () -> new FileInputStream(root.toFile()));
    show("write to folder", () -> new FileOutputStream(root.toFile()));
    show("empty name", () -> new FileInputStream(""));
    byte[] data = new byte[200_000];
    new Random(1).nextBytes(data);
    try (var out = new FileOutputStream(file)) {
      out.write(data);
      out.getFD().sync();
    }
    try (var out = new FileOutputStream(file, true)) {
      out.write(200);
      show("append position", () -> out.getChannel().position());
    }
    show("below a file", () -> new FileOutputStream(new File(file, "x")));
    var in =
        new FileInputStream(file) {
          int fd = 7;
        };
    show("one read", () -> in.read(new byte[150_000]) + " " + in.available());
    show("bounds", () -> in.read(data, 1, data.length));
    show("back", () -> in.skip(-150_000) + " " + Arrays.equals(data, in.readNBytes(data.length)));
    show("end", () -> in.read() + " " + in.read() + " " + in.skip(10) + " " + in.available());
    show("before start", () -> in.skip(-1_000_000));
    in.close();
    show("closed", in::read);
    show("standard input", () -> System.in.available() + " " + FileDescriptor.in.valid());
    try (var random = new FileInputStream("/dev/urandom");
        var sink = new FileOutputStream("/dev/null")) {
      sink.write(data);
      show("device", () -> random.readNBytes(100).length);
    }
  }

  static void randomAccess(File file) throws IOException {
    try (var access = new RandomAccessFile(file, "rwd")) {
      access.seek(10);
      access.writeUTF("hello");
      access.setLength(100);
      show("grown", () -> access.length() + " " + access.getFilePointer() + " " + access.read());
      access.setLength(12);
      show("cut", () -> access.length() + " " + access.getFilePointer() + " " + access.read());
    }
    try (var access = new RandomAccessFile(file, "r")) {
      show(
          "write to reader",
          () -> {
            access.write(1);
            return null;
          });
      show(
          "cut by reader",
          () -> {
            access.setLength(1);
            return null;
          });
      file.delete();
      show("after delete", access::length);
    }
  }

  static void files(File folder) throws IOException {
    File deep = new File(folder, "x/y/z");
    File file = new File(deep, "f");
    show("mkdirs", () -> deep.mkdir() + " " + deep.mkdirs() + " " + deep.mkdirs());
    show("create", () -> file.createNewFile() + " " + file.createNewFile());
    show("create nowhere", () -> new File(folder, "no/f").createNewFile());
    show("kinds", () -> file.isFile() + " " + file.isDirectory() + " " + deep.isDirectory());
    show("time", () -> file.setLastModified(1_234_567_890_123L) + " " + file.lastModified());
    show(
        "execute",
        () -> file.canExecute() + " " + file.setExecutable(true) + " " + file.canExecute());
    show(
        "read only",
        () ->
            file.setReadOnly()
                + " "
                + PosixFilePermissions.toString(Files.getPosixFilePermissions(file.toPath())));
    Files.createSymbolicLink(root.resolve("link"), Path.of("x/y"));
    show("canonical", () -> new File(folder, "link/../y/./z/none/../more").getCanonicalPath());
    show("list", () -> new TreeSet<>(List.of(folder.list())) + " " + Arrays.toString(file.list()));
    show(
        "delete",
        () -> deep.delete() + " " + file.renameTo(new File(folder, "g")) + " " + deep.delete());
    show(
        "missing",
        () ->
            file.exists() + " " + file.length() + " " + file.lastModified() + " " + file.canRead());
    show("space", () -> folder.getTotalSpace() > 0);
    show("here", () -> new File("").exists() + " " + new File("").isDirectory());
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
