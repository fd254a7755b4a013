// A block's variable gives its slot to a later one of another type, and the collector is not misled.
public class SlotReuse {
    public static void main(String[] args) {
        for (int round = 0; round < 2; round++) {
            {
                String first = "first" + round, second = "second" + round;
                System.gc();
                System.out.println(first + second);
            }
            {
                long wide = 0x0000100800001010L + round;
                System.gc();
                System.out.println(wide);
            }
            if (round == 0) {
                int[] array = {round};
                System.out.println(array[0]);
            } else {
                int number = 0x12345678;
                System.out.println(number);
            }
            Object unset;
            System.gc();
            unset = "late";
            double real = round + 0.5;
            System.out.println(unset + " " + real);
        }
    }
}
