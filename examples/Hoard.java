import java.util.ArrayList;
import java.util.List;

/** Keeps every order until the heap is full. */
public class Hoard {
  record Order(byte[] receipt) {}

  static final List<Order> ORDERS = new ArrayList<>();

  public static void main(String[] args) {
    while (true) ORDERS.add(new Order(new byte[1000]));
  }
}
