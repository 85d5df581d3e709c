import java.util.Arrays;

public class ImagePackages {
  public static void main(String[] args) throws Exception {
    ClassLoader platform = ClassLoader.getPlatformClassLoader();
    System.out.println(platform.getDefinedPackage("java.sql"));
    Class.forName("java.sql.Timestamp");
    System.out.println(
        platform.getDefinedPackage("java.sql")
            + " "
            + platform.getDefinedPackage("java.sql").isSealed());
    System.out.println(platform.getDefinedPackage("java.sql") == java.sql.Date.class.getPackage());
    System.out.println(
        platform.getDefinedPackage("java.lang") + " " + platform.getDefinedPackage("no.such"));

    new javax.script.SimpleBindings();
    System.out.println(
        Arrays.stream(platform.getDefinedPackages())
            .anyMatch(each -> each.getName().equals("javax.script")));
    System.out.println(
        Arrays.stream(Package.getPackages())
            .filter(each -> each.getName().matches("java.sql|java.lang|"))
            .count());

    ClassLoader own =
        new ClassLoader() {
          final String packages = "a field of the same name";

          {
            definePackage("own", "title", null, null, null, null, null, null);
          }
        };
    System.out.println(
        Arrays.toString(own.getDefinedPackages()) + own.getDefinedPackage("java.sql"));
    try {
      own.getDefinedPackage(null);
    } catch (NullPointerException e) {
      System.out.println(e);
    }
  }
}
