/**
 * Drawing on a {@code BufferedImage}. The JDK's Java code strokes, flattens and antialiases shapes,
 * and paints gradients. These natives supply what it leaves to C: filling an outline, and storing,
 * blending and sampling pixels. They round as the JDK's C loops do, so that the pixels are
 * HotSpot's.
 *
 * <p>Whatever grows with an image or a shape lies in the guest's heap, and every loop polls.
 */
@NullMarked
package dev.belljar.vm.jdk.awt;

import org.jspecify.annotations.NullMarked;
