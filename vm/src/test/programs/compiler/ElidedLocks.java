// compiled: own nested throwing looping
// stress: 300
import java.util.function.IntUnaryOperator;

/** Locks that compiled code leaves out, and that must be held once it takes a new path. */
public class ElidedLocks {
  static final Account SHARED = new Account();
  static Account leaked;

  static final class Account {
    int balance;

    synchronized void add(int amount) {
      if (amount == -1) System.out.println("held " + Thread.holdsLock(leaked = this));
      if (amount == -2) notifyAll();
      balance += 100 / amount;
    }

    synchronized int addTwice(int amount) {
      add(amount);
      add(amount);
      return balance;
    }
  }

  static int own(int amount) {
    return new Account().addTwice(amount);
  }

  static int nested(int amount) {
    synchronized (SHARED) {
      SHARED.addTwice(amount);
      return Thread.holdsLock(SHARED) ? 1 : 0;
    }
  }

  static int throwing(int amount) {
    Account account = new Account();
    synchronized (account) {
      try {
        account.add(amount % 3 == 0 ? 0 : amount);
      } catch (ArithmeticException e) {
        account.add(amount == 0 ? -1 : 7);
      }
      return account.balance;
    }
  }

  static int looping(int amount) {
    Account account = new Account();
    int[] values = new int[amount < 0 ? 30 : 40];
    synchronized (account) {
      for (int i = 0; i < 40; i++) account.add(1 + values[i]);
    }
    return account.balance;
  }

  static void exercise(IntUnaryOperator kernel) {
    for (int rare : new int[] {-1, 0, -2}) {
      long sum = 0;
      for (int i = 1; i <= 400; i++) sum += kernel.applyAsInt(i);
      leaked = SHARED;
      try {
        System.out.println(sum + " " + kernel.applyAsInt(rare));
      } catch (RuntimeException e) {
        System.out.println(e.getClass());
      }
      System.out.println(Thread.holdsLock(leaked) + " " + Thread.holdsLock(SHARED));
    }
  }

  public static void main(String[] args) {
    exercise(ElidedLocks::own);
    exercise(ElidedLocks::nested);
    exercise(ElidedLocks::throwing);
    exercise(ElidedLocks::looping);
  }
}
