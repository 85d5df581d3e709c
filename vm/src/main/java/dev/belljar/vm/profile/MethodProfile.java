package dev.belljar.vm.profile;

import dev.belljar.vm.bytecode.Metering;
import dev.belljar.vm.bytecode.MethodBody;
import org.jspecify.annotations.Nullable;

/**
 * The profile of one method body, indexed by pc. It holds no link and no code, so it fits any
 * method with the same bytes. Threads update it without locking: a lost count only blurs it.
 */
public final class MethodProfile {
  /** A loop iteration adds an eighth as much to a method's heat as a call does. */
  private static final int BACK_EDGE_SHIFT = 3;

  // The interpreter's inner loop may call nothing, so it updates these three fields directly.

  public int invocations;

  /** The jumps back to any loop header. */
  public int backEdges;

  /** For each loop header, the jumps back to it. */
  public final int[] loopCounts;

  /** The nodes in the method's graph, callees included, when it was last compiled as a root. */
  public volatile int compiledSize;

  /** Whether installed code has ever included the method, as its root or inlined. */
  public volatile boolean wasCompiled;

  private final MethodBody body;
  private final boolean[] reached;
  private final @Nullable SiteProfile[] sites;
  private volatile boolean deoptimizesOften;
  private int hoistingFailures;

  /** The heat at which start-up ended, or zero. */
  private int startUpHeat;

  private boolean hasForgottenStartUp;

  public MethodProfile(MethodBody body) {
    this.body = body;
    this.loopCounts = new int[body.length()];
    this.reached = new boolean[body.length()];
    this.sites = new SiteProfile[body.length()];
  }

  /** How much the method has run: its calls, plus a share of its loop iterations. */
  public int heat() {
    return invocations + (backEdges >> BACK_EDGE_SHIFT);
  }

  /**
   * Ends the method's start-up, unless that has ended. Its first runs fill caches and meet classes
   * that later runs never see, so the sites' counts up to here are soon forgotten.
   *
   * @return whether start-up has ended only now
   */
  public synchronized boolean endStartUp() {
    if (startUpHeat != 0) return false;
    startUpHeat = Math.max(1, heat());
    for (SiteProfile site : sites) if (site != null) site.endStartUp();
    return true;
  }

  /** Takes the start-up out of the sites' counts, if the method has run as much again since. */
  public synchronized void forgetStartUpIfMature() {
    if (hasForgottenStartUp || startUpHeat == 0 || heat() / 2 < startUpHeat) return;
    hasForgottenStartUp = true;
    for (SiteProfile site : sites) if (site != null) site.forgetStartUp();
  }

  /** The part of the {@link #heat} that the sites' counts stand for. */
  public synchronized int profiledHeat() {
    return heat() - (hasForgottenStartUp ? startUpHeat : 0);
  }

  public void noteReached(int pc) {
    reached[pc] = true;
  }

  public boolean wasReached(int pc) {
    return reached[pc];
  }

  /** The size of the method for the compiler, which leaves out what was never reached. */
  public int instructionsReached() {
    int count = 0;
    for (int pc = 0; pc < reached.length; pc++)
      if (reached[pc] && !Metering.handles(body.opcode(pc))) count++;
    return count;
  }

  /** The profile of a call, a type check or an {@code aastore}. It starts out empty. */
  public SiteProfile site(int pc) {
    SiteProfile site = sites[pc];
    if (site == null) sites[pc] = site = new SiteProfile();
    return site;
  }

  /** Tells the compiler to stop speculating in this method, and to compile general code. */
  public void noteFrequentDeoptimization() {
    deoptimizesOften = true;
  }

  public boolean deoptimizesOften() {
    return deoptimizesOften;
  }

  /** Records that code was replaced because a check in front of one of the loops kept failing. */
  public synchronized void noteHoistingFailure() {
    hoistingFailures++;
  }

  /** Whether checks may be hoisted that the loop might skip, or that it does not have at all. */
  public synchronized boolean mayHoistBoldly() {
    return hoistingFailures == 0;
  }

  /**
   * A second failure is forgiven too: it may be of a speculation that would have failed anywhere.
   */
  public synchronized boolean mayHoistChecks() {
    return hoistingFailures <= 2;
  }
}
