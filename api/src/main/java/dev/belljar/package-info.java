/**
 * Runs Java programs that you do not trust, inside your own JVM.
 *
 * <p>An {@link dev.belljar.Engine} makes {@linkplain dev.belljar.Isolate isolates}: whole guest
 * JVMs that start in milliseconds, stay within their {@link dev.belljar.Limits}, reach only what
 * their {@link dev.belljar.Grants} allow, and can always be killed.
 *
 * {@snippet :
 * try (Engine engine = Engine.create()) {
 *   Limits limits = Limits.builder().heap(64 << 20).cpu(Duration.ofSeconds(2)).build();
 *   Result result = engine.run(Program.jar(Path.of("app.jar")), Settings.of(limits));
 *   System.out.println(result.outcome() + ": " + result.stdout());
 * }
 * }
 *
 * <p>The host JVM must be started with {@code --add-exports
 * java.base/jdk.internal.misc=ALL-UNNAMED} and {@code --enable-native-access=ALL-UNNAMED}, or with
 * {@code =dev.belljar} if Belljar is on the module path.
 *
 * <p>Every type here is thread-safe, except the builders. No argument may be null unless it is
 * marked so.
 */
@NullMarked
package dev.belljar;

import org.jspecify.annotations.NullMarked;
