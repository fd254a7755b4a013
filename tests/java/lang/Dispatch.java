// Virtual, special, interface, default and private calls select the method that the specification names.
public class Dispatch {
    interface Top {
        default String name() { return "Top" + secret(); }
        private String secret() { return ".secret"; }
        static String utility() { return "utility"; }
    }
    interface Left extends Top { default String name() { return "Left>" + Top.super.name(); } }
    interface Right extends Top {}
    interface Again extends Left { String name(); }
    static class Diamond implements Right, Left {}
    static class Plain { public String name() { return "Plain"; } }
    static class ClassWins extends Plain implements Left {}
    abstract static class Partial implements Again { String viaAbstract() { return name(); } }
    static class Complete extends Partial { public String name() { return "Complete"; } }
    static class OnlyTop implements Right {}
    static class Refined extends OnlyTop implements Left {}
    static class CallsSuper extends Refined { public String name() { return "CallsSuper>" + super.name(); } }

    static class A {
        A() { System.out.println("constructing " + who()); }
        Object who() { return "A"; }
        private String hidden() { return "A.hidden"; }
        static String fixed() { return "A.fixed"; }
    }
    static class B extends A { String hidden() { return "B.hidden"; } }
    static class C extends B {
        String label = "set";
        String who() { return "C " + label + " " + super.who(); }
        static String fixed() { return "C.fixed"; }
        @Override public String toString() { return "C"; }
        class Inner { String outerSuper() { return C.super.who() + " " + who(); } }
    }

    public static void main(String[] args) {
        for (Top top : new Top[] {new Diamond(), new ClassWins(), new Complete(), new OnlyTop(), new Refined(), new CallsSuper(), new Top() {}}) {
            System.out.println(top.name() + " " + top.equals(top) + " " + top.getClass().getName() + " " + (top instanceof Left) + (top instanceof Right));
        }
        System.out.println(new Complete().viaAbstract() + " " + Top.utility());
        A a = new C();
        System.out.println(a.who() + " " + a.hidden() + " " + ((B) a).hidden() + " " + a.fixed() + " " + ((C) a).new Inner().outerSuper());
    }
}
