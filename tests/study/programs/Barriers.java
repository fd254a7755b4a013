/** One method for each access that must be ordered. */
public class Barriers {
    static final class Frozen {
        final int value;

        Frozen(int value) {
            this.value = value;
        }
    }

    int plain;
    volatile int flag;
    volatile byte small;
    volatile double real;
    volatile Object shared;

    void copyPlain(Barriers from) {
        plain = from.plain;
    }

    void copyInt(Barriers from) {
        flag = from.flag;
    }

    void copyByte(Barriers from) {
        small = from.small;
    }

    void copyDouble(Barriers from) {
        real = from.real;
    }

    void copyReference(Barriers from) {
        shared = from.shared;
    }

    synchronized void locked(int value) {
        plain = value;
    }

    int[] newArray(int length) {
        return new int[length];
    }

    Object newFrozen(int value) {
        return new Frozen(value);
    }
}
