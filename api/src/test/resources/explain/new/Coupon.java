/** Only in the new library. */
public class Coupon extends RuntimeException {}
