/** Runs Java programs that you do not trust in isolates, inside your own JVM. */
module dev.belljar {
  requires static org.jspecify;
  requires java.management;
  requires jdk.management;

  exports dev.belljar;
  exports dev.belljar.files;
}
