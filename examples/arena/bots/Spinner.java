/** Never moves. That costs it every turn, and nobody else anything. */
public class Spinner implements Bot {
  @Override
  public void play(Ring ring) {
    while (true) Thread.onSpinWait();
  }
}
