// The textbook frame: an int, a double and a reference take five slots with the argument.
import java.util.Date;

public class FiveSlots {
    public static void main(String[] args) {
        int count = 1;
        double ratio = 2.5;
        Date now = new Date();
        System.out.println("five slots");
    }
}
