// zlib streams and checksums, in pieces of every size, and the zip file system.
import module java.base;

public class Compression {
  public static void main(String[] args) throws Exception {
    Random random = new Random(2);
    byte[] data = new byte[150_000];
    for (int i = 0; i < data.length; i++)
      data[i] = (byte) (i % 1000 < 500 ? random.nextInt() : i / 300);
    for (int piece : new int[] {3, 512, 70_000, 200_000}) {
      byte[] input = piece < 10 ? Arrays.copyOf(data, 2000) : data;
      byte[] packed = deflate(input, piece, 6);
      System.out.println(
          piece
              + ": "
              + packed.length
              + " "
              + sums(packed, piece)
              + " "
              + Arrays.equals(input, inflate(packed, piece)));
    }
    System.out.println("stored: " + Arrays.equals(data, inflate(deflate(data, 512, 0), 512)));
    dictionaryAndFlush();
    settingsInMidStream(data);
    damage(deflate(data, 512, 9));
    zipFileSystem();
  }

  static byte[] deflate(byte[] data, int piece, int level) {
    var out = new ByteArrayOutputStream();
    try (var deflater = new Deflater(level)) {
      deflater.setInput(data);
      deflater.finish();
      for (byte[] buffer = new byte[piece]; !deflater.finished(); )
        out.write(buffer, 0, deflater.deflate(buffer));
    }
    return out.toByteArray();
  }

  static byte[] inflate(byte[] packed, int piece) throws Exception {
    var out = new ByteArrayOutputStream();
    try (var inflater = new Inflater()) {
      inflater.setInput(ByteBuffer.allocateDirect(packed.length + 5).put(packed).clear());
      for (ByteBuffer buffer = ByteBuffer.allocateDirect(piece); !inflater.finished(); ) {
        inflater.inflate(buffer.clear());
        Channels.newChannel(out).write(buffer.flip());
      }
      System.out.println("left over: " + inflater.getRemaining() + " " + inflater.getAdler());
    }
    return out.toByteArray();
  }

  static List<Long> sums(byte[] data, int piece) {
    List<Long> values = new ArrayList<>();
    for (Checksum sum : List.of(new CRC32(), new Adler32(), new CRC32C())) {
      sum.update(0xA7);
      for (int at = 0; at < data.length; at += piece)
        sum.update(data, at, Math.min(piece, data.length - at));
      sum.update(ByteBuffer.allocateDirect(9).putLong(-piece).flip());
      values.add(sum.getValue());
    }
    return values;
  }

  static void dictionaryAndFlush() throws DataFormatException {
    byte[] words = "the quick brown fox".getBytes();
    byte[] packed = new byte[100];
    byte[] text = new byte[100];
    var deflater = new Deflater();
    deflater.setDictionary(words);
    deflater.setInput("a quick brown fox".getBytes());
    var inflater = new Inflater();
    inflater.setInput(packed, 0, deflater.deflate(packed, 0, 100, Deflater.SYNC_FLUSH));
    System.out.println(
        inflater.inflate(text) + " " + inflater.needsDictionary() + " " + inflater.getAdler());
    inflater.setDictionary(words);
    System.out.println(new String(text, 0, inflater.inflate(text)) + " " + inflater.needsInput());
  }

  static void settingsInMidStream(byte[] data) throws Exception {
    var out = new ByteArrayOutputStream();
    var deflater = new Deflater(1);
    try (var stream = new DeflaterOutputStream(out, deflater)) {
      stream.write(data, 0, 50_000);
      deflater.setLevel(9);
      stream.write(data, 50_000, 100_000);
      deflater.setStrategy(Deflater.HUFFMAN_ONLY);
    }
    System.out.println(
        "changed: " + out.size() + " " + Arrays.equals(data, inflate(out.toByteArray(), 4096)));
  }

  static void damage(byte[] packed) {
    packed[packed.length - 1]++;
    var inflater = new Inflater();
    inflater.setInput(packed);
    try {
      inflater.inflate(new byte[200_000]);
    } catch (DataFormatException e) {
      System.out.println(e + " " + inflater.getBytesRead() + " " + inflater.getBytesWritten());
    }
  }

  static void zipFileSystem() throws IOException {
    Path file = Files.createTempFile("archive", ".zip");
    Files.delete(file);
    try (var archive = FileSystems.newFileSystem(file, Map.of("create", "true"))) {
      Files.writeString(Files.createDirectory(archive.getPath("d")).resolve("f"), "inside");
    }
    try (var archive = new ZipFile(file.toFile(), ZipFile.OPEN_READ | ZipFile.OPEN_DELETE)) {
      System.out.println(
          archive.stream().toList()
              + new String(archive.getInputStream(archive.getEntry("d/f")).readAllBytes()));
    }
  }
}
