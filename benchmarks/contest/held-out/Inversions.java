// input: 1000000; 1000000 x 1..1000000000
import java.io.*;

/** Counts inversions with a merge sort. */
public class Inversions {
  static StreamTokenizer in =
      new StreamTokenizer(new BufferedReader(new InputStreamReader(System.in)));

  static int next() throws IOException {
    in.nextToken();
    return (int) in.nval;
  }

  static long sort(int[] a, int[] spare, int low, int high) {
    if (high - low < 2) return 0;
    int middle = (low + high) >>> 1;
    long count = sort(a, spare, low, middle) + sort(a, spare, middle, high);
    for (int i = low, j = middle, k = low; k < high; k++) {
      if (j == high || (i < middle && a[i] <= a[j])) spare[k] = a[i++];
      else {
        spare[k] = a[j++];
        count += middle - i;
      }
    }
    System.arraycopy(spare, low, a, low, high - low);
    return count;
  }

  public static void main(String[] args) throws Exception {
    int[] a = new int[next()];
    for (int i = 0; i < a.length; i++) a[i] = next();
    System.out.println(sort(a, new int[a.length], 0, a.length));
  }
}
