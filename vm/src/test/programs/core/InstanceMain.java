/** A main method may be inherited, need an instance and take no arguments. */
public class InstanceMain extends InstanceMainBase {
  static {
    System.out.println("initialised");
  }

  InstanceMain() {
    System.out.println("constructed");
  }
}

class InstanceMainBase {
  protected void main() {
    System.out.println("main of " + getClass().getName());
  }
}
