import java.util.logging.*;

public class LoggedExit {
  public static void main(String[] args) {
    Logger logger = Logger.getLogger("java.lang.Runtime");
    logger.setLevel(Level.FINE);
    logger.setFilter(
        record -> {
          System.out.println(
              record.getLevel() + " " + record.getMessage() + " " + record.getThrown());
          return false;
        });
    System.exit(logger.getName().length());
  }
}
