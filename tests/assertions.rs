//! `-XX:+AssertFacts` stops a run in which something that the optimizer believes is false.

pub mod support;

use support::folder::Folder;

/// `Unsafe` makes a declaration untrue, which no verified bytecode can.
const LIAR: &str = r#"
import sun.misc.Unsafe;

public class Liar {
    Integer box = 1;
    boolean flag;

    static Object box(Liar liar) { return liar.box; }
    static boolean flag(Liar liar) { return liar.flag; }

    public static void main(String[] args) throws Exception {
        var instance = Unsafe.class.getDeclaredField("theUnsafe");
        instance.setAccessible(true);
        Unsafe unsafe = (Unsafe) instance.get(null);
        Liar liar = new Liar();
        long offset = unsafe.objectFieldOffset(Liar.class.getDeclaredField(args[0]));
        for (int i = 0; i < 100; i++) {
            if (i == 99 && args[0].equals("box")) unsafe.putObject(liar, offset, "text");
            if (i == 99 && args[0].equals("flag")) unsafe.putByte(liar, offset, (byte) 2);
            box(liar);
            flag(liar);
        }
    }
}
"#;

#[test]
fn a_false_stamp_ends_the_run_and_is_named() {
    let folder = Folder::new();
    folder.write("Liar.java", LIAR);
    for (field, assertion) in [("box", "Class"), ("flag", "Range")] {
        let options = "-Xbatch -XX:CompileThreshold=10";
        folder.run(&format!("{options} Liar.java {field}")).success();
        let outcome = folder.run(&format!("{options} -XX:+AssertFacts Liar.java {field}"));
        assert_eq!(outcome.exit_code(), Some(1), "{outcome}");
        assert!(outcome.stderr.contains(&format!("believed what is false: {assertion} at")), "{outcome}");
        assert!(outcome.stderr.contains(&format!("in Liar::{field} at offset 1")), "{outcome}");
    }
}
