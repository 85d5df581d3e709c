import java.math.BigInteger;
import java.util.Arrays;
import java.util.Locale;
import java.util.Random;
import java.util.TimeZone;
import java.util.concurrent.ForkJoinPool;

/** Properties that programs set for themselves must not have been read before main starts. */
public class LateSettings {
  public static void main(String[] args) {
    System.setProperty("java.util.concurrent.ForkJoinPool.common.parallelism", "7");
    System.setProperty("java.util.Arrays.useLegacyMergeSort", "true");
    System.setProperty("user.timezone", "Asia/Tokyo");
    System.out.println(ForkJoinPool.commonPool().getParallelism());
    System.out.println(
        BigInteger.TEN.pow(9000).parallelMultiply(BigInteger.TWO.pow(30000)).hashCode());
    System.out.println(TimeZone.getDefault().getID());

    Integer[] numbers = new Random(1).ints(100).boxed().toArray(Integer[]::new);
    int[] comparisons = {0};
    Arrays.sort(
        numbers,
        (a, b) -> {
          comparisons[0]++;
          return a.compareTo(b);
        });
    System.out.println(comparisons[0]);

    Locale.setDefault(Locale.GERMANY);
    System.out.printf("%,.1f%n", 1234.5);
    System.out.println(new Thread(() -> {}).getName());
    System.out.println(Object.class.getResource("Object.class"));
    System.exit(0);
  }
}
