/** Cannot be verified without a class that it never uses. */
public class Sale {
  static RuntimeException neverCalled() {
    return new Coupon(); // verified
  }

  public static void main(String[] args) {}
}
