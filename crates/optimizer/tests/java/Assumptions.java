class Assumptions {
    static class Link {
        Link next;
        int value;
        int value() { return value; }
    }

    abstract static class Shape { abstract int sides(); }
    static class Polygon extends Shape { int sides; int sides() { return sides; } }
    static class Star extends Polygon {}

    static void opaque() {}

    static int aroundCall(Link link) {
        int before = link.next.value();
        opaque();
        return before + link.value() + link.next.value() + link.next.next.value();
    }

    static int walk(Link link) {
        opaque();
        int sum = 0;
        for (; link != null; link = link.next) sum += link.value() + 100 / sum;
        return sum;
    }

    static int sides(Shape shape) {
        return shape.sides();
    }

    static int cast(Object any) {
        return ((Link) any).value();
    }
}
