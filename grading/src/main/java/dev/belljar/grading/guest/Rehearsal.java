package dev.belljar.grading.guest;

import static org.junit.jupiter.api.Assertions.assertAll;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertNotEquals;
import static org.junit.jupiter.api.Assertions.assertNotNull;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertSame;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.ArrayList;
import java.util.List;
import org.assertj.core.api.Assertions;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.mockito.Mockito;

/** Tests that use what most courses do, so that a snapshot holds those classes initialised. */
final class Rehearsal {
  private Rehearsal() {}

  static List<Class<?>> samples(boolean mocks) {
    return mocks ? List.of(Usual.class, Mocking.class) : List.of(Usual.class);
  }

  static final class Usual {
    private final List<String> words = new ArrayList<>();

    @BeforeEach
    void fill() {
      words.add("a");
    }

    @Test
    void fails() {
      assertThrows(IndexOutOfBoundsException.class, () -> words.remove(1));
      assertEquals(List.of(), words);
    }

    @Test
    void chains() {
      Assertions.assertThat(words).containsExactly("a");
      Assertions.assertThat(words.size()).isEqualTo(1);
      Assertions.assertThat(words.getFirst()).isEqualTo("b");
    }

    @Test
    void asserts() {
      assertTrue(words.contains("a"));
      assertFalse(words.isEmpty());
      assertNotNull(words);
      assertNotEquals(0, words.size());
      assertSame(words, words);
      assertArrayEquals(new int[] {1}, new int[] {words.size()});
      assertAll(() -> assertNull(words, "message"));
    }

    @ParameterizedTest
    @CsvSource("1, 1")
    void takesTwo(int size, int same) {
      assertEquals(size, same);
    }

    @ParameterizedTest
    @CsvSource("1, a")
    @ValueSource(ints = 1)
    void takes(int size) {
      assertEquals(size, words.size());
    }

    @TestFactory
    List<DynamicTest> makes() {
      return List.of(DynamicTest.dynamicTest("empties", words::clear));
    }
  }

  static final class Mocking {
    interface Prices {
      int of(String item);
    }

    @Test
    @SuppressWarnings("DirectInvocationOnMock") // The call stands in for a submission's.
    void mocks() {
      Prices prices = Mockito.mock(Prices.class);
      Mockito.when(prices.of(Mockito.anyString())).thenReturn(1);
      assertEquals(1, prices.of("tea"));
      Mockito.verify(prices).of("tea");
      Mockito.verifyNoMoreInteractions(prices);
    }
  }
}
