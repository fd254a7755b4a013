// A serialised method reference names its method as the JDK's own lambda classes do.
import java.io.*;
import java.lang.invoke.SerializedLambda;
import java.lang.reflect.Method;
import java.util.*;

public class SerializedReferences {
    interface Reader<T> extends Serializable { Object read(T from); }
    interface Narrow { Object make(String text); }
    interface Wide<T> { Object make(T value); }
    interface Both extends Narrow, Wide<String> {}

    interface Shape {
        default int corners() { return 0; }
        int area();
        private int hidden() { return 1; }
        static Reader<Shape> hiddenReader() { return Shape::hidden; }
    }
    interface Polygon extends Shape {}
    static abstract class Figure implements Polygon {
        final int id() { return 2; }
        int weight() { return 3; }
        static int measure(Object any) { return 4; }
    }
    static class Square extends Figure {
        @Override public int area() { return 5; }
        private int side() { return 6; }
    }

    static <T> void show(Reader<T> reader, T argument) throws Exception {
        Method replace = reader.getClass().getDeclaredMethod("writeReplace");
        replace.setAccessible(true);
        System.out.print((SerializedLambda) replace.invoke(reader) + " " + reader.read(argument));
        var bytes = new ByteArrayOutputStream();
        new ObjectOutputStream(bytes).writeObject(reader);
        try {
            new ObjectInputStream(new ByteArrayInputStream(bytes.toByteArray())).readObject();
            System.out.println(" is read back");
        } catch (InvalidObjectException error) {
            System.out.println(" is refused");
        }
    }

    public static void main(String[] args) throws Exception {
        Square square = new Square();
        show(Square::corners, square);
        show(Polygon::corners, square);
        show(Figure::area, square);
        show(Polygon::area, square);
        show(Square::id, square);
        show(Square::weight, square);
        show(Square::side, square);
        show(Square::measure, square);
        show(Shape.hiddenReader(), square);
        show(Polygon::getClass, square);
        show(Comparable<Integer>::hashCode, 7);
        show(TreeSet<String>::toString, new TreeSet<String>());
        show(StringBuffer::new, "text");

        Both both = text -> text;
        Arrays.stream(both.getClass().getDeclaredMethods())
            .map(method -> method.getParameterTypes()[0] + " " + method.isBridge())
            .sorted().forEach(System.out::println);
    }
}
