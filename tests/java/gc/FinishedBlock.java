// A 64 MB array in a finished block. tests/slots.rs reads the collector's log to see when an interpreted frame lets go.
public class FinishedBlock {
    static void slotIsLeftAlone() {
        {
            byte[] placeholder = new byte[64 << 20];
        }
        System.gc();
    }

    static void slotIsTaken() {
        {
            byte[] placeholder = new byte[64 << 20];
        }
        int later = 0;
        System.gc();
    }

    static void slotIsCleared() {
        {
            byte[] placeholder = new byte[64 << 20];
            placeholder = null;
        }
        System.gc();
    }

    public static void main(String[] args) {
        slotIsLeftAlone();
        System.out.println("left alone");
        slotIsTaken();
        System.out.println("taken");
        slotIsCleared();
        System.out.println("cleared");
    }
}
