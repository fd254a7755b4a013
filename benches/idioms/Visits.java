// Searches a grid breadth first, with records in a HashSet and an ArrayDeque.
import java.util.*;

public class Visits {
    record Cell(int x, int y) {
        List<Cell> neighbours() {
            return List.of(new Cell(x + 1, y), new Cell(x - 1, y), new Cell(x, y + 1), new Cell(x, y - 1));
        }

        boolean isOpen() {
            return x >= 0 && y >= 0 && x < 200 && y < 30 && (x * y + x) % 7 != 3;
        }
    }

    public static void main(String[] args) {
        Set<Cell> seen = new HashSet<>();
        Deque<Cell> queue = new ArrayDeque<>(List.of(new Cell(0, 0)));
        while (!queue.isEmpty()) {
            for (Cell next : queue.poll().neighbours()) if (next.isOpen() && seen.add(next)) queue.add(next);
        }
        System.out.println(seen.size());
    }
}
