// What Class and its members report about names, modifiers, nesting, generics and annotations.
import java.lang.annotation.*;
import java.lang.reflect.*;
import java.util.*;

public class ClassQueries {
    @Inherited @Retention(RetentionPolicy.RUNTIME)
    @interface Note {
        String text() default "\u00e9";
        long number() default 1L << 40;
        double[] reals() default {};
        Class<?> type() default void.class;
        ElementType kind() default ElementType.FIELD;
    }
    @Target(ElementType.TYPE_USE) @Retention(RetentionPolicy.RUNTIME) @interface Use { int value(); }

    @Note(number = -1, reals = {0.5, -0.0}, type = int[].class)
    protected abstract static class Base<T extends Comparable<T>> implements Comparable<Base<T>>, Cloneable {
        @Note private transient volatile @Use(1) Map<String, ? super T[]> field;
        protected <E extends Exception> Base(@Note int a, T... rest) throws E, java.io.IOException {}
        public int compareTo(Base<T> other) { return 0; }
        static synchronized native @Use(2) long[][] call(byte a, @Note(kind = ElementType.TYPE) List<T0> b);
    }
    interface T0 {}
    private final class Inner extends Base<String> { Inner() throws Exception { super(1); } }

    static void sorted(Object[] values) {
        System.out.println(Arrays.stream(values).map(String::valueOf).sorted().toList());
    }

    public static void main(String[] args) throws Exception {
        class Local {}
        for (Class<?> type : new Class<?>[] {int.class, void.class, long[][].class, Inner[].class, Object.class, Base.class, Inner.class, Note.class,
                Local.class, new T0() {}.getClass(), Thread.State.class}) {
            System.out.println(Arrays.asList(type.getName(), type.getSimpleName(), type.getCanonicalName(), type.descriptorString(), type.getModifiers(),
                type.getGenericSuperclass(), Arrays.asList(type.getInterfaces()), type.getComponentType(), type.getDeclaringClass(), type.getEnclosingMethod(),
                type.getNestHost(), type.isAnonymousClass(), type.isInterface(), type.isPrimitive(), Object.class.isAssignableFrom(type),
                Cloneable.class.isAssignableFrom(type), type.getClassLoader() == null, type.getPackageName()));
        }
        sorted(ClassQueries.class.getDeclaredClasses());
        sorted(Inner.class.getNestMembers());
        sorted(Base.class.getDeclaredMethods());
        sorted(Inner.class.getDeclaredConstructors());
        Field field = Base.class.getDeclaredField("field");
        Constructor<?> constructor = Base.class.getDeclaredConstructors()[0];
        Method method = Base.class.getDeclaredMethod("call", byte.class, List.class);
        System.out.println(field.toGenericString() + "\n" + constructor.toGenericString() + "\n" + method.toGenericString());
        for (Note note : new Note[] {Inner.class.getAnnotation(Note.class), field.getAnnotation(Note.class),
                (Note) constructor.getParameterAnnotations()[0][0], method.getParameters()[1].getAnnotation(Note.class)}) {
            System.out.println(note.text().hashCode() + " " + note.number() + Arrays.toString(note.reals()) + note.type() + " " + note.kind());
        }
        System.out.println(field.getAnnotatedType().getAnnotation(Use.class).value() + " " + method.getAnnotatedReturnType().getType()
            + " " + Base.class.getMethod("compareTo", Object.class).isBridge());
        for (String name : new String[] {"[[I", "[Ljava.lang.String;", "int", "java/lang/String", "[V", "[LMissing;", ""}) {
            try {
                System.out.println(Class.forName(name));
            } catch (ClassNotFoundException e) {
                System.out.println(e);
            }
        }
    }
}
