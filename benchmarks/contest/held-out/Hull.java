// input: 300000; 300000 x 0..1000000 0..1000000
import java.io.*;
import java.util.*;

/** A convex hull over sorted records. */
public class Hull {
  static BufferedReader reader = new BufferedReader(new InputStreamReader(System.in));
  static StringTokenizer tokens = new StringTokenizer("");

  static String word() throws IOException {
    while (!tokens.hasMoreTokens()) tokens = new StringTokenizer(reader.readLine());
    return tokens.nextToken();
  }

  static int next() throws IOException {
    return Integer.parseInt(word());
  }

  record Point(long x, long y) {
    Point minus(Point other) {
      return new Point(x - other.x, y - other.y);
    }

    long cross(Point other) {
      return x * other.y - y * other.x;
    }
  }

  static List<Point> half(List<Point> points) {
    List<Point> hull = new ArrayList<>();
    for (Point point : points) {
      while (hull.size() > 1
          && hull.getLast().minus(hull.get(hull.size() - 2)).cross(point.minus(hull.getLast()))
              <= 0) hull.removeLast();
      hull.add(point);
    }
    return hull;
  }

  public static void main(String[] args) throws Exception {
    List<Point> points = new ArrayList<>();
    for (int left = next(); left > 0; left--) points.add(new Point(next(), next()));
    points.sort(Comparator.comparingLong(Point::x).thenComparingLong(Point::y));
    System.out.println(half(points));
    Collections.reverse(points);
    System.out.println(half(points));
  }
}
