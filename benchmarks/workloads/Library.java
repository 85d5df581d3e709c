import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.security.GeneralSecurityException;
import java.security.MessageDigest;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.PriorityQueue;
import java.util.Random;
import java.util.StringJoiner;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import java.util.zip.GZIPInputStream;
import java.util.zip.GZIPOutputStream;

/** Work that happens mostly inside the JDK's class library. */
public final class Library {
  static final List<String> WORDS = words(40_000);
  static final byte[] TEXT = String.join(" ", WORDS).getBytes(StandardCharsets.UTF_8);

  public static void main(String[] args) throws Throwable {
    Rounds.serve(
        args,
        Map.of(
            "strings",
            Library::strings,
            "boxing",
            Library::boxing,
            "ordered",
            Library::ordered,
            "collectors",
            Library::collectors,
            "format",
            Library::format,
            "json",
            Library::json,
            "compression",
            Library::compression,
            "hashing",
            Library::hashing,
            "decimals",
            Library::decimals,
            "buffers",
            Library::buffers));
  }

  static List<String> words(int count) {
    String[] syllables = {
      "ka", "lo", "min", "tre", "su", "vé", "or", "pha", "ne", "dix", "ul", "bra"
    };
    Random random = new Random(2);
    List<String> words = new ArrayList<>();
    while (words.size() < count) {
      String word = "";
      for (int i = random.nextInt(4); i >= 0; i--)
        word += syllables[random.nextInt(syllables.length)];
      words.add(word);
    }
    return words;
  }

  static long strings() {
    long sum = 0;
    StringBuilder page = new StringBuilder();
    for (String word : WORDS) {
      String line =
          word.toUpperCase(Locale.ROOT) + '=' + sum % 1000 + ";" + word.replace("a", "aa");
      sum += line.indexOf(';') + line.substring(1).hashCode() % 7 + Math.abs(line.compareTo(word));
      page.append(line).append('\n');
    }
    return sum + page.toString().split("\n").length;
  }

  static long boxing() {
    List<Integer> numbers = new ArrayList<>();
    for (int i = 0; i < 300_000; i++) numbers.add(i * 7919 % 50_021);
    Map<Integer, Long> totals = new HashMap<>();
    for (Integer number : numbers) totals.merge(number % 4096, (long) number, Long::sum);
    return totals.hashCode();
  }

  static long ordered() {
    TreeMap<String, Integer> counts = new TreeMap<>();
    for (String word : WORDS) counts.merge(word, 1, Integer::sum);
    PriorityQueue<Map.Entry<String, Integer>> byCount =
        new PriorityQueue<>(
            Map.Entry.<String, Integer>comparingByValue().thenComparing(Map.Entry::getKey));
    byCount.addAll(counts.entrySet());
    long hash = 0;
    while (!byCount.isEmpty()) hash = hash * 31 + byCount.poll().hashCode();
    return hash;
  }

  record Key(char initial, int length) {}

  static long collectors() {
    return WORDS.stream()
        .flatMap(word -> Stream.of(word, word.substring(1)))
        .collect(
            Collectors.groupingBy(
                word -> new Key(word.charAt(0), word.length()),
                Collectors.mapping(String::hashCode, Collectors.toSet())))
        .hashCode();
  }

  static long format() {
    long hash = 0;
    for (int i = 0; i < 5000; i++) {
      hash += String.format(Locale.ROOT, "%-8s %6d %.3f", WORDS.get(i), i, i / 7.0).hashCode();
      hash +=
          (long) Double.parseDouble(Double.toString(i * 1.1))
              + LocalDate.parse(LocalDate.ofEpochDay(i).toString()).getDayOfYear();
    }
    return hash;
  }

  static long json() {
    StringJoiner document = new StringJoiner(",", "[", "]");
    for (int i = 0; i < 15_000; i++)
      document.add(
          "{\"id\":"
              + i
              + ",\"name\":\""
              + WORDS.get(i)
              + "\",\"scores\":["
              + i % 97
              + ",3,{\"best\":"
              + i * 3
              + "}]}");
    return new JsonReader(document.toString()).value().hashCode();
  }

  /** Reads just the part of JSON that the kernel writes. */
  static final class JsonReader {
    private final String text;
    private int position;

    JsonReader(String text) {
      this.text = text;
    }

    Object value() {
      int start = position;
      switch (text.charAt(position++)) {
        case '[' -> {
          List<Object> items = new ArrayList<>();
          do {
            items.add(value());
          } while (text.charAt(position++) == ',');
          return items;
        }
        case '{' -> {
          Map<Object, Object> members = new LinkedHashMap<>();
          do {
            Object name = value();
            position++;
            members.put(name, value());
          } while (text.charAt(position++) == ',');
          return members;
        }
        case '"' -> {
          position = text.indexOf('"', position) + 1;
          return text.substring(start + 1, position - 1);
        }
        default -> {
          while (Character.isDigit(text.charAt(position))) position++;
          return Long.parseLong(text, start, position, 10);
        }
      }
    }
  }

  static long compression() throws IOException {
    ByteArrayOutputStream packed = new ByteArrayOutputStream();
    try (OutputStream out = new GZIPOutputStream(packed)) {
      out.write(TEXT);
    }
    try (InputStream in = new GZIPInputStream(new ByteArrayInputStream(packed.toByteArray()))) {
      return Arrays.hashCode(in.readAllBytes());
    }
  }

  static long hashing() throws GeneralSecurityException {
    long hash = 0;
    for (String algorithm : List.of("MD5", "SHA-1", "SHA-256", "SHA-512")) {
      MessageDigest digest = MessageDigest.getInstance(algorithm);
      for (int i = 0; i < 4; i++) digest.update(TEXT);
      hash += Arrays.hashCode(digest.digest());
    }
    return hash;
  }

  static long decimals() {
    BigDecimal balance = new BigDecimal("1000.00"),
        total = BigDecimal.ZERO,
        rate = new BigDecimal("1.000173");
    for (int day = 1; day <= 30_000; day++) {
      balance = balance.multiply(rate).setScale(2, RoundingMode.HALF_EVEN);
      total = total.add(balance.divide(BigDecimal.valueOf(day), MathContext.DECIMAL128));
    }
    return total.hashCode();
  }

  static final List<ByteBuffer> BUFFERS =
      List.of(ByteBuffer.allocate(14 << 12), ByteBuffer.allocateDirect(14 << 12));

  static long buffers() {
    long sum = 0;
    for (int round = 0; round < 200; round++) {
      ByteBuffer buffer = BUFFERS.get(round % 2).clear();
      for (int i = 0; buffer.hasRemaining(); i++)
        buffer.putInt(i).putShort((short) round).putLong(sum + i);
      for (buffer.flip(); buffer.hasRemaining(); )
        sum += buffer.getInt() + buffer.getShort() + (buffer.getLong() >> 20);
    }
    return sum;
  }
}
