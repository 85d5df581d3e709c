import java.io.IOException;
import java.net.URL;

class Shop {
  interface Till {
    void ring(int amount);
  }

  int price(String item) {
    return item.length();
  }

  void sell(String item, Till till) {
    till.ring(price(item));
  }

  static URL find(String name) {
    return Shop.class.getResource(name);
  }

  static String read(URL url) throws IOException {
    return new String(url.openStream().readAllBytes());
  }
}
