package shop;

import static org.junit.jupiter.api.Assertions.*;
import static org.mockito.Mockito.*;

import org.junit.jupiter.api.*;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CartTest {
  private final Item tea = new Item("tea", 250);
  private final Stock stock = new Stock();
  private final Cart cart = new Cart(stock);

  @BeforeEach
  void fill() {
    stock.add("tea", 100);
  }

  @Test
  void startsEmpty() {
    assertEquals(0, cart.total());
  }

  @Test
  void refusesANegativePrice() {
    assertThrows(IllegalArgumentException.class, () -> new Item("debt", -1));
  }

  @ParameterizedTest
  @CsvSource({"1, 250", "39, 9750", "40, 9000"})
  void totals(int count, int cents) {
    cart.add(tea, count);
    assertEquals(cents, cart.total());
  }

  @Test
  void takesFromTheStock() {
    cart.add(tea, 3);
    assertEquals(97, stock.count("tea"));
  }

  @Test
  void printsAReceipt() {
    cart.add(tea, 2);
    assertEquals("2 x tea\n", cart.receipt());
  }

  @Test
  void charges() {
    Payments payments = mock(Payments.class);
    when(payments.charge(anyString(), anyInt())).thenReturn(true);
    cart.add(tea, 2);
    assertTrue(cart.checkOut("ada", payments));
    verify(payments).charge("ada", 500);
  }
}
