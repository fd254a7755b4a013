// Serialization keeps cycles and custom forms, skips constructors, and computes the default version number.
import java.io.*;
import java.util.*;

public class Serialization {
    static class Plain { int constructed = 7; }
    static class Node extends Plain implements Serializable {
        static { System.out.println("Node initialised"); }
        final long wide;
        double[] reals = {1.5, -0.0};
        transient String custom = "custom", lost = "lost";
        Node next = this;

        Node(long wide) { this.wide = wide; constructed = 8; }

        private void writeObject(ObjectOutputStream out) throws IOException { out.defaultWriteObject(); out.writeUTF(custom + "!"); }
        private void readObject(ObjectInputStream in) throws IOException, ClassNotFoundException { in.defaultReadObject(); custom = in.readUTF(); }
    }
    record Point(int x, String label) implements Serializable {}

    public static void main(String[] args) throws Exception {
        var bytes = new ByteArrayOutputStream();
        try (var out = new ObjectOutputStream(bytes)) {
            out.writeObject(new Node(-1L << 40));
            out.writeObject(new ArrayList<>(List.of(new Point(1, "p"), Thread.State.NEW, new TreeMap<>(Map.of('k', 2.5f)), int[].class)));
        }
        try (var in = new ObjectInputStream(new ByteArrayInputStream(bytes.toByteArray()))) {
            Node node = (Node) in.readObject();
            System.out.println(node.constructed + " " + node.wide + Arrays.toString(node.reals) + node.custom + " " + node.lost + " " + (node.next == node));
            System.out.println(in.readObject());
        }
        System.out.println(ObjectStreamClass.lookup(Node.class).getSerialVersionUID() + " " + Arrays.hashCode(bytes.toByteArray()));
    }
}
