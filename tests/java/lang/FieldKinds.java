// Fields of each type keep their own bytes through inheritance, hiding, volatile access and cloning.
public class FieldKinds {
    interface Constants { long BIG = 1L << 40; int[] TABLE = {1, 2}; }

    static class Base implements Constants, Cloneable {
        byte b; long j; boolean z; Object o;
        static int inherited = 3;
    }

    static class Middle extends Base { short s; double d; byte b; }

    static class Leaf extends Middle {
        char c; float f; int i; String o;
        volatile byte vb; volatile long vj; volatile double vd; volatile char vc; volatile Object vo;

        Leaf copy() throws CloneNotSupportedException { return (Leaf) clone(); }

        @Override public String toString() {
            return ((Base) this).b + " " + j + " " + z + " " + ((Base) this).o + " " + s + " " + d + " " + b + " " + (int) c + " " + f
                + " " + i + " " + o + " " + vb + " " + vj + " " + vd + " " + (int) vc + " " + vo;
        }
    }

    static boolean z; static byte b; static char c; static short s; static int i; static long j; static float f; static double d;
    static volatile long vj;

    static String statics() { return z + " " + b + " " + (int) c + " " + s + " " + i + " " + j + " " + f + " " + d + " " + vj; }

    public static void main(String[] args) throws Exception {
        Leaf leaf = new Leaf();
        Base base = leaf;
        System.out.println(leaf);
        base.b--; leaf.s--; leaf.c--; leaf.vb--; leaf.vc--; leaf.f--; base.o = "base";
        System.out.println(leaf);
        Leaf copy = leaf.copy();
        leaf.j--; leaf.z ^= true; leaf.d--; leaf.b += 130; leaf.i--; leaf.o = "leaf"; leaf.vj -= Leaf.BIG; leaf.vd += 0.5; leaf.vo = 'v';
        System.out.println(leaf + "\n" + copy + "\n" + statics());
        z = !z; b--; c--; s--; i--; j--; f--; d--; vj--;
        Leaf.inherited++;
        Leaf none = null;
        System.out.println(statics() + " " + Base.inherited + " " + none.inherited + " " + Leaf.TABLE[1]);
        try {
            new FieldKinds().clone();
        } catch (CloneNotSupportedException e) {
            System.out.println(e);
        }
    }
}
