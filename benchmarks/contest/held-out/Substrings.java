// input: 100000; 100000 x 0..2
import java.io.*;
import java.util.*;

/** Counts distinct substrings with a suffix array that is sorted by doubling. */
public class Substrings {
  public static void main(String[] args) throws IOException {
    BufferedReader in = new BufferedReader(new InputStreamReader(System.in));
    int n = Integer.parseInt(in.readLine().trim());
    int[] text = new int[n];
    for (int i = 0; i < n; i++) text[i] = Integer.parseInt(in.readLine().trim());
    Integer[] suffixes = new Integer[n];
    for (int i = 0; i < n; i++) suffixes[i] = i;
    int[] rank = text.clone();
    for (int length = 1; ; length *= 2) {
      long[] keys = new long[n];
      for (int i = 0; i < n; i++)
        keys[i] = (long) rank[i] << 32 | (i + length < n ? rank[i + length] + 1 : 0);
      Arrays.sort(suffixes, Comparator.comparingLong(i -> keys[i]));
      rank[suffixes[0]] = 0;
      for (int i = 1; i < n; i++)
        rank[suffixes[i]] =
            rank[suffixes[i - 1]] + (keys[suffixes[i]] == keys[suffixes[i - 1]] ? 0 : 1);
      if (rank[suffixes[n - 1]] == n - 1) break;
    }
    long distinct = (long) n * (n + 1) / 2;
    for (int i = 0, common = 0; i < n; i++, common = Math.max(0, common - 1)) {
      if (rank[i] == 0) continue;
      int other = suffixes[rank[i] - 1];
      while (Math.max(i, other) + common < n && text[i + common] == text[other + common]) common++;
      distinct -= common;
    }
    System.out.println(distinct);
  }
}
