/** A player. It lives in an isolate of its own, and plays for as long as the match lasts. */
public interface Bot {
  void play(Ring ring);

  /** The host's side of the game: a ring of cells with coins in them. */
  interface Ring {
    int coinsAt(int offset);

    long fuelLeft();

    /** Moves by at most ten cells, takes the coins there, and ends the turn. */
    void move(int offset);
  }
}
