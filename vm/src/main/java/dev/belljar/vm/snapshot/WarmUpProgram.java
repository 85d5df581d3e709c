package dev.belljar.vm.snapshot;

import java.io.BufferedReader;
import java.io.BufferedWriter;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.OutputStreamWriter;
import java.io.PrintStream;
import java.io.PrintWriter;
import java.io.StreamTokenizer;
import java.io.StringReader;
import java.io.StringWriter;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.LocalDate;
import java.time.format.DateTimeFormatter;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.PriorityQueue;
import java.util.Random;
import java.util.Scanner;
import java.util.ServiceLoader;
import java.util.Set;
import java.util.StringJoiner;
import java.util.StringTokenizer;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * A guest program, which the host never loads. It uses what ordinary programs do, so that the JDK's
 * classes for that are initialised in the boot image.
 *
 * <p>It must leave nothing that a later program could notice: it starts no thread, and asks for
 * neither the environment nor the time zone. A class that it makes read a property belongs among
 * the {@code DormantClasses}.
 */
final class WarmUpProgram {
  private record Point(int x, double y, String label) {}

  private enum Colour {
    RED,
    GREEN
  }

  private static final List<String> WORDS = List.of("one", "two", "three");

  private final PrintStream out =
      new PrintStream(new ByteArrayOutputStream(), true, StandardCharsets.US_ASCII);

  private WarmUpProgram() {}

  /**
   * @param arguments the path of a file to read
   */
  public static void main(String[] arguments) throws Throwable {
    WarmUpProgram program = new WarmUpProgram();
    program.text();
    program.input();
    program.collections();
    program.streams();
    program.numbers();
    program.dates();
    program.reflection();
    program.exitLogging();
    program.files(Path.of(arguments[0]));
    System.out.println(new Point(1, 2.5, "point"));
    System.err.println(new Point(1, 2.5, "point").hashCode());
  }

  private void text() {
    out.printf("%d %5s %-8.3f %x %c %b %,d %e%n", 1, "a", 2.5, 255, 'c', true, 1234L, 0.1f);
    out.println(
        "a, b;c".split("[,;]\\s*", -1).length
            + "Aé€".toUpperCase(Locale.getDefault()).toLowerCase(Locale.ROOT));
    out.println(" a b ".strip().replaceAll("(\\w+)|\\d{2,}$", "$1").repeat(2).replace("a", "b"));
    out.println(Pattern.compile("^(?i)[a-z]*?\\b.+$").matcher("ab c").find());
    out.println(new StringJoiner(",").add(String.join("-", WORDS)));
    out.println("a\nb".lines().count() + "ab".chars().sum());
    for (Charset charset :
        List.of(StandardCharsets.UTF_8, StandardCharsets.ISO_8859_1, StandardCharsets.US_ASCII))
      out.println(new String("é".getBytes(charset), charset));
    new IllegalStateException(new NumberFormatException())
        .printStackTrace(new PrintWriter(new StringWriter()));
  }

  private void input() throws IOException {
    byte[] text = "1 2 3 word\nline\n".getBytes(StandardCharsets.UTF_8);
    Scanner scanner = new Scanner(new ByteArrayInputStream(text), StandardCharsets.UTF_8);
    out.println(
        scanner.hasNextInt()
            + " "
            + scanner.nextInt()
            + scanner.nextLong()
            + scanner.nextDouble()
            + scanner.next());
    while (scanner.hasNextLine()) out.println(scanner.nextLine());
    BufferedReader reader =
        new BufferedReader(
            new InputStreamReader(new ByteArrayInputStream(text), StandardCharsets.UTF_8));
    out.println(new StringTokenizer(reader.readLine()).nextToken() + reader.lines().count());
    out.println(new StreamTokenizer(new StringReader("1")).nextToken());
    PrintWriter writer =
        new PrintWriter(new BufferedWriter(new OutputStreamWriter(out, StandardCharsets.UTF_8)));
    writer.println(System.in.available());
    writer.flush();
  }

  private void collections() {
    List<String> list = new ArrayList<>(WORDS);
    list.sort(Comparator.comparing(String::trim).thenComparing(Comparator.reverseOrder()));
    list.sort(Comparator.comparingInt(String::length).reversed());
    Collections.sort(list);
    int[] numbers = {3, 1, 2};
    Arrays.sort(numbers);
    out.println(Arrays.toString(numbers) + Collections.unmodifiableList(list.subList(0, 1)));
    List<Map<String, Integer>> maps =
        List.of(new HashMap<>(), new LinkedHashMap<>(), new TreeMap<>(), new ConcurrentHashMap<>());
    for (Map<String, Integer> map : maps) {
      for (String word : list) map.merge(word, 1, Integer::sum);
      out.println(map + " " + map.keySet() + map.values());
      out.println(map.entrySet().stream().sorted(Map.Entry.comparingByValue()).toList());
    }
    for (Collection<String> each :
        List.of(
            new HashSet<>(list),
            new LinkedHashSet<>(list),
            new TreeSet<>(list),
            new ArrayDeque<>(list),
            new PriorityQueue<>(list),
            Set.copyOf(list))) out.println(each);
    out.println(
        new EnumMap<>(Map.of(Colour.RED, 1))
            + " "
            + EnumSet.of(Colour.GREEN)
            + Colour.valueOf("RED"));
  }

  private void streams() {
    out.println(
        WORDS.stream()
            .filter(word -> word.length() > 1)
            .map(String::trim)
            .distinct()
            .sorted()
            .collect(Collectors.joining(",")));
    Map<Integer, Long> counts =
        WORDS.stream()
            .collect(Collectors.groupingBy(String::length, TreeMap::new, Collectors.counting()));
    out.println(counts);
    out.println(WORDS.stream().collect(Collectors.groupingBy(String::length)));
    out.println(WORDS.stream().collect(Collectors.toMap(Function.identity(), String::length)));
    out.println(WORDS.stream().flatMap(Stream::of).limit(2).collect(Collectors.toSet()));
    out.println(
        WORDS.stream().mapToInt(String::length).max()
            + " "
            + WORDS.stream().findFirst().orElseThrow());
    out.println(
        WORDS.stream().anyMatch(String::isEmpty) + WORDS.stream().reduce("", String::concat));
    out.println(IntStream.rangeClosed(1, 3).map(i -> i * i).boxed().collect(Collectors.toList()));
    out.println(
        IntStream.range(0, 3).mapToLong(i -> i).sum()
            + IntStream.of(1, 2).sum()
            + IntStream.of(1, 2).toArray().length);
    out.println(IntStream.range(0, 3).mapToDouble(i -> i).average());
    IntStream.range(0, 2).mapToObj(Integer::toString).forEach(out::println);
  }

  private void numbers() {
    out.println(
        Double.parseDouble("1.25e3") + " " + 0.1f + Long.parseLong("12") + Math.pow(2, 0.5));
    out.println(List.of(1L, 'c', (short) 1, (byte) 1, 1.0));
    out.println(BigInteger.TEN.pow(30).mod(new BigInteger("97")));
    out.println(new BigDecimal("2.50").divide(BigDecimal.valueOf(3), RoundingMode.HALF_UP));
    out.println(new Random(1).nextInt(10));
    ReentrantLock lock = new ReentrantLock();
    out.println(lock.isLocked() + " " + new AtomicInteger().incrementAndGet());
  }

  private void dates() {
    LocalDate day = LocalDate.parse("2001-02-03").plusDays(1);
    out.println(
        day.atStartOfDay().plus(Duration.ofHours(1)).format(DateTimeFormatter.ISO_DATE_TIME));
  }

  private void reflection() throws Throwable {
    out.println(String.class.getMethod("length").invoke("a"));
    out.println(StringBuilder.class.getConstructor().newInstance());
    out.println(
        MethodHandles.lookup()
            .findStatic(Integer.class, "toString", MethodType.methodType(String.class, int.class))
            .invoke(1));
    out.println(Point.class.getSimpleName());
  }

  /** {@code System.exit} searches every module for a logging service. The loaders remember that. */
  private void exitLogging() {
    out.println(ServiceLoader.load(System.LoggerFinder.class).findFirst());
  }

  private void files(Path file) throws IOException {
    out.println(Files.readAllBytes(file).length + " " + Files.exists(file.toAbsolutePath()));
  }
}
