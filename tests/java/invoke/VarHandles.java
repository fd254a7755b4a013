// VarHandle access modes on fields, statics, arrays and byte views, with neighbouring bytes left alone.
import java.lang.invoke.*;
import java.nio.*;
import java.util.Arrays;

public class VarHandles {
    static final VarHandle LONGS = MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.BIG_ENDIAN);
    static final VarHandle ELEMENTS = MethodHandles.arrayElementVarHandle(Object[].class);
    static double real;
    byte before = 1, small, after = 2;
    long wide;
    String text;

    static void fails(Runnable action) {
        try {
            action.run();
        } catch (RuntimeException e) {
            System.out.println(e.getClass());
        }
    }

    public static void main(String[] args) throws Exception {
        VarHandles subject = new VarHandles();
        MethodHandles.Lookup lookup = MethodHandles.lookup();
        VarHandle small = lookup.findVarHandle(VarHandles.class, "small", byte.class), wide = lookup.findVarHandle(VarHandles.class, "wide", long.class);
        VarHandle text = lookup.findVarHandle(VarHandles.class, "text", String.class), real = lookup.findStaticVarHandle(VarHandles.class, "real", double.class);
        System.out.println((byte) small.getAndAdd(subject, (byte) -1) + " " + small.compareAndSet(subject, (byte) -1, (byte) -100) + " "
            + (byte) small.getAndBitwiseXor(subject, (byte) 3) + " " + subject.before + subject.small + subject.after);
        wide.setRelease(subject, 1L << 40);
        System.out.println((long) wide.compareAndExchange(subject, 0L, 1L) + " " + (long) wide.getAndSet(subject, -1L) + " " + wide.getOpaque(subject));
        while (!text.weakCompareAndSet(subject, (String) null, "set")) Thread.onSpinWait();
        System.out.println(text.compareAndSet(subject, new String("set"), "equal") + " " + (String) text.getAcquire(subject));
        System.out.println(real.compareAndSet(-0.0, 1.0) + " " + (double) real.getAndAdd(2.5) + " " + (double) real.getVolatile());
        VarHandle.fullFence();

        short[] shorts = new short[3];
        System.out.println((short) MethodHandles.arrayElementVarHandle(short[].class).getAndAdd(shorts, 1, (short) -2) + Arrays.toString(shorts));
        byte[] bytes = new byte[19];
        for (int i = 0; i < 20_000; i++) LONGS.set(bytes, i % 12, (long) LONGS.get(bytes, i % 7) * 31 + i);
        ByteBuffer direct = ByteBuffer.allocateDirect(8);
        MethodHandles.byteBufferViewVarHandle(int[].class, ByteOrder.LITTLE_ENDIAN).setVolatile(direct, 4, 0x01020304);
        System.out.println(Arrays.toString(bytes) + Long.toHexString(direct.getLong(0)));
        fails(() -> LONGS.set(bytes, 12, 0L));
        fails(() -> ELEMENTS.setVolatile((Object[]) new String[1], 0, (Object) 1));
        fails(() -> ELEMENTS.set(new Object[1], -1, (Object) 1));
        fails(() -> wide.set((VarHandles) null, 1L));
        fails(() -> wide.set(subject, "text"));
        fails(() -> text.getAndAdd(subject, "text"));
    }
}
