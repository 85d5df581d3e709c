/** Looks at further cells for as long as its fuel lasts. */
public class Thinker implements Bot {
  @Override
  public void play(Ring ring) {
    while (true) {
      int best = 1;
      for (int offset = 2; offset <= 10 && ring.fuelLeft() > 500; offset++)
        if (ring.coinsAt(offset) > ring.coinsAt(best)) best = offset;
      ring.move(best);
    }
  }
}
