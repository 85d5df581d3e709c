import java.util.function.Supplier;

public class Plugin implements Supplier<Object>, Runnable {
  static final ThreadLocal<Plugin> CURRENT = new ThreadLocal<>();

  @Override
  public Object get() {
    CURRENT.set(this);
    return new Cart();
  }

  @Override
  public void run() {
    Checkout.pay(new Cart()); // constrained
  }
}
