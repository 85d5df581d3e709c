/** The library that the shop was compiled against. */
public class Prices {
  public static int rate = 20;

  public static int total(int net, int tax) {
    return net + tax;
  }
}
