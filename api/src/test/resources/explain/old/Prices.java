/** The library as it was. */
public class Prices {
  public static int total(int net) {
    return net;
  }
}
