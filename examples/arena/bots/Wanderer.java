import java.util.Random;

/** Moves at random. The match's seed decides how. */
public class Wanderer implements Bot {
  private final Random random = new Random();

  @Override
  public void play(Ring ring) {
    while (true) ring.move(random.nextInt(-10, 11));
  }
}
