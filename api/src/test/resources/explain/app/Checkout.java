/** Only the shop has this class. */
public class Checkout {
  public static void pay(Cart cart) {}
}
