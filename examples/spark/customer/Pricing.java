/** A customer's code, which the service does not trust. */
public class Pricing {
  public static long unitPrice(long total, int quantity) {
    while (quantity < 0) {}
    return total / quantity;
  }
}
