// Large methods: interpreters, long chains of branches, and many live values.
import java.util.*;

public class Large {
    static class switchVm implements Idiom.Body {
        int[] code = {0, 0, 3, 0, 0, 0, 3, 1, 2, 1, 2, 0, 2, 0, 5, 0, 7, 9, 4, 3, 1, 2, 0, 0, 1, 4, 10, 3, 0, 0, 3000,
                6, 7, 8, 2, 1, 8};

        public long run() {
            int[] c = code, st = new int[16], v = new int[4];
            int pc = 0, sp = 0;
            for (;;)
                switch (c[pc++]) {
                    case 0 -> st[sp++] = c[pc++];
                    case 1 -> sp--;
                    case 2 -> st[sp++] = v[c[pc++]];
                    case 3 -> v[c[pc++]] = st[--sp];
                    case 4 -> {
                        sp--;
                        st[sp - 1] += st[sp];
                    }
                    case 5 -> {
                        sp--;
                        st[sp - 1] *= st[sp];
                    }
                    case 6 -> {
                        sp--;
                        st[sp - 1] = st[sp - 1] < st[sp] ? 1 : 0;
                    }
                    case 7 -> {
                        int t = c[pc++];
                        if (st[--sp] != 0) pc = t;
                    }
                    case 8 -> {
                        return st[--sp];
                    }
                    case 9 -> {
                        sp--;
                        st[sp - 1] ^= st[sp];
                    }
                    case 10 -> {
                        st[sp] = st[sp - 1];
                        sp++;
                    }
                    default -> throw new Error();
                }
        }
    }

    static class fieldVm implements Idiom.Body {
        int a, x, y, pc, flags;
        byte[] m = new byte[4096], rom = Idiom.bytes(4096);

        int fetch() {
            return rom[pc++ & 4095] & 255;
        }

        void nz(int v) {
            flags = flags & ~3 | (v == 0 ? 1 : 0) | v >> 6 & 2;
        }

        void step() {
            switch (fetch() & 63) {
                case 0 -> {
                    a = a + fetch() & 255;
                    nz(a);
                }
                case 1 -> {
                    x = (x ^ a + 1) & 255;
                    nz(x);
                }
                case 2 -> {
                    x = (x ^ x + 2) & 255;
                    nz(x);
                }
                case 3 -> {
                    a = (a ^ a + 3) & 255;
                    nz(a);
                }
                case 4 -> {
                    a = (a ^ x + 4) & 255;
                    nz(a);
                }
                case 5 -> {
                    y = (y ^ a + 5) & 255;
                    nz(y);
                }
                case 6 -> {
                    m[fetch() + y] = (byte) x;
                }
                case 7 -> {
                    y = m[fetch() + a] & 255;
                    nz(y);
                }
                case 8 -> {
                    a = a + fetch() & 255;
                    nz(a);
                }
                case 9 -> {
                    y = y + fetch() & 255;
                    nz(y);
                }
                case 10 -> {
                    m[fetch() + y] = (byte) x;
                }
                case 11 -> {
                    x = x + fetch() & 255;
                    nz(x);
                }
                case 12 -> {
                    y = (y ^ a + 12) & 255;
                    nz(y);
                }
                case 13 -> {
                    m[fetch() + y] = (byte) x;
                }
                case 14 -> {
                    m[fetch() + a] = (byte) x;
                }
                case 15 -> {
                    x = x + fetch() & 255;
                    nz(x);
                }
                case 16 -> {
                    x = x + fetch() & 255;
                    nz(x);
                }
                case 17 -> {
                    a = m[fetch() + y] & 255;
                    nz(a);
                }
                case 18 -> {
                    a = m[fetch() + y] & 255;
                    nz(a);
                }
                case 19 -> {
                    if ((flags & 2) != 0) pc += 4;
                }
                case 20 -> {
                    m[fetch() + y] = (byte) x;
                }
                case 21 -> {
                    if ((flags & 2) != 0) pc += 1;
                }
                case 22 -> {
                    x = (x ^ y + 22) & 255;
                    nz(x);
                }
                case 23 -> {
                    y = (y ^ a + 23) & 255;
                    nz(y);
                }
                case 24 -> {
                    a = (a ^ y + 24) & 255;
                    nz(a);
                }
                case 25 -> {
                    m[fetch() + y] = (byte) x;
                }
                case 26 -> {
                    x = m[fetch() + y] & 255;
                    nz(x);
                }
                case 27 -> {
                    if ((flags & 2) != 0) pc += 2;
                }
                case 28 -> {
                    if ((flags & 1) != 0) pc += 3;
                }
                case 29 -> {
                    x = (x ^ x + 29) & 255;
                    nz(x);
                }
                case 30 -> {
                    y = (y ^ a + 30) & 255;
                    nz(y);
                }
                case 31 -> {
                    if ((flags & 2) != 0) pc += 1;
                }
                case 32 -> {
                    y = (y ^ y + 32) & 255;
                    nz(y);
                }
                case 33 -> {
                    m[fetch() + a] = (byte) y;
                }
                case 34 -> {
                    y = y + fetch() & 255;
                    nz(y);
                }
                case 35 -> {
                    if ((flags & 2) != 0) pc += 0;
                }
                case 36 -> {
                    if ((flags & 1) != 0) pc += 1;
                }
                case 37 -> {
                    x = m[fetch() + y] & 255;
                    nz(x);
                }
                case 38 -> {
                    if ((flags & 1) != 0) pc += 3;
                }
                case 39 -> {
                    y = y + fetch() & 255;
                    nz(y);
                }
                case 40 -> {
                    if ((flags & 1) != 0) pc += 0;
                }
                case 41 -> {
                    if ((flags & 2) != 0) pc += 1;
                }
                case 42 -> {
                    a = a + fetch() & 255;
                    nz(a);
                }
                case 43 -> {
                    if ((flags & 2) != 0) pc += 3;
                }
                case 44 -> {
                    if ((flags & 1) != 0) pc += 4;
                }
                case 45 -> {
                    x = m[fetch() + x] & 255;
                    nz(x);
                }
                case 46 -> {
                    x = x + fetch() & 255;
                    nz(x);
                }
                case 47 -> {
                    if ((flags & 2) != 0) pc += 2;
                }
                case 48 -> {
                    y = (y ^ x + 48) & 255;
                    nz(y);
                }
                case 49 -> {
                    m[fetch() + a] = (byte) y;
                }
                case 50 -> {
                    if ((flags & 1) != 0) pc += 0;
                }
                case 51 -> {
                    y = y + fetch() & 255;
                    nz(y);
                }
                case 52 -> {
                    y = y + fetch() & 255;
                    nz(y);
                }
                case 53 -> {
                    y = y + fetch() & 255;
                    nz(y);
                }
                case 54 -> {
                    a = a + fetch() & 255;
                    nz(a);
                }
                case 55 -> {
                    x = m[fetch() + a] & 255;
                    nz(x);
                }
                case 56 -> {
                    m[fetch() + y] = (byte) a;
                }
                case 57 -> {
                    x = x + fetch() & 255;
                    nz(x);
                }
                case 58 -> {
                    a = m[fetch() + a] & 255;
                    nz(a);
                }
                case 59 -> {
                    y = m[fetch() + a] & 255;
                    nz(y);
                }
                case 60 -> {
                    y = m[fetch() + y] & 255;
                    nz(y);
                }
                case 61 -> {
                    x = m[fetch() + y] & 255;
                    nz(x);
                }
                case 62 -> {
                    x = x + fetch() & 255;
                    nz(x);
                }
                case 63 -> {
                    a = (a ^ x + 63) & 255;
                    nz(a);
                }
            }
        }

        public long run() {
            a = x = y = pc = flags = 0;
            Arrays.fill(m, (byte) 1);
            for (int i = 0; i < 5000; i++) step();
            return a + x + y;
        }
    }

    static class hugeMethod implements Idiom.Body {
        int[] k = Idiom.ints(256, 1000);

        int f(int a, int b) {
            int c = 1;
            if ((a + 0 & 1) == 0) b += k[b + 0 & 255] ^ c;
            else c = c * 3 + b;
            if ((a + 1 & 2) == 0) b += k[b + 1 & 255] ^ c;
            else c = c * 5 + b;
            if ((a + 2 & 4) == 0) b += k[b + 2 & 255] ^ c;
            else c = c * 7 + b;
            if ((a + 3 & 8) == 0) b += k[b + 3 & 255] ^ c;
            else c = c * 9 + b;
            if ((a + 4 & 16) == 0) b += k[b + 4 & 255] ^ c;
            else c = c * 11 + b;
            if ((a + 5 & 1) == 0) b += k[b + 5 & 255] ^ c;
            else c = c * 13 + b;
            if ((a + 6 & 2) == 0) b += k[b + 6 & 255] ^ c;
            else c = c * 15 + b;
            if ((a + 7 & 4) == 0) b += k[b + 7 & 255] ^ c;
            else c = c * 17 + b;
            if ((a + 8 & 8) == 0) b += k[b + 8 & 255] ^ c;
            else c = c * 19 + b;
            if ((a + 9 & 16) == 0) b += k[b + 9 & 255] ^ c;
            else c = c * 3 + b;
            if ((a + 10 & 1) == 0) b += k[b + 10 & 255] ^ c;
            else c = c * 5 + b;
            if ((a + 11 & 2) == 0) b += k[b + 11 & 255] ^ c;
            else c = c * 7 + b;
            if ((a + 12 & 4) == 0) b += k[b + 12 & 255] ^ c;
            else c = c * 9 + b;
            if ((a + 13 & 8) == 0) b += k[b + 13 & 255] ^ c;
            else c = c * 11 + b;
            if ((a + 14 & 16) == 0) b += k[b + 14 & 255] ^ c;
            else c = c * 13 + b;
            if ((a + 15 & 1) == 0) b += k[b + 15 & 255] ^ c;
            else c = c * 15 + b;
            if ((a + 16 & 2) == 0) b += k[b + 16 & 255] ^ c;
            else c = c * 17 + b;
            if ((a + 17 & 4) == 0) b += k[b + 17 & 255] ^ c;
            else c = c * 19 + b;
            if ((a + 18 & 8) == 0) b += k[b + 18 & 255] ^ c;
            else c = c * 3 + b;
            if ((a + 19 & 16) == 0) b += k[b + 19 & 255] ^ c;
            else c = c * 5 + b;
            if ((a + 20 & 1) == 0) b += k[b + 20 & 255] ^ c;
            else c = c * 7 + b;
            if ((a + 21 & 2) == 0) b += k[b + 21 & 255] ^ c;
            else c = c * 9 + b;
            if ((a + 22 & 4) == 0) b += k[b + 22 & 255] ^ c;
            else c = c * 11 + b;
            if ((a + 23 & 8) == 0) b += k[b + 23 & 255] ^ c;
            else c = c * 13 + b;
            if ((a + 24 & 16) == 0) b += k[b + 24 & 255] ^ c;
            else c = c * 15 + b;
            if ((a + 25 & 1) == 0) b += k[b + 25 & 255] ^ c;
            else c = c * 17 + b;
            if ((a + 26 & 2) == 0) b += k[b + 26 & 255] ^ c;
            else c = c * 19 + b;
            if ((a + 27 & 4) == 0) b += k[b + 27 & 255] ^ c;
            else c = c * 3 + b;
            if ((a + 28 & 8) == 0) b += k[b + 28 & 255] ^ c;
            else c = c * 5 + b;
            if ((a + 29 & 16) == 0) b += k[b + 29 & 255] ^ c;
            else c = c * 7 + b;
            if ((a + 30 & 1) == 0) b += k[b + 30 & 255] ^ c;
            else c = c * 9 + b;
            if ((a + 31 & 2) == 0) b += k[b + 31 & 255] ^ c;
            else c = c * 11 + b;
            if ((a + 32 & 4) == 0) b += k[b + 32 & 255] ^ c;
            else c = c * 13 + b;
            if ((a + 33 & 8) == 0) b += k[b + 33 & 255] ^ c;
            else c = c * 15 + b;
            if ((a + 34 & 16) == 0) b += k[b + 34 & 255] ^ c;
            else c = c * 17 + b;
            if ((a + 35 & 1) == 0) b += k[b + 35 & 255] ^ c;
            else c = c * 19 + b;
            if ((a + 36 & 2) == 0) b += k[b + 36 & 255] ^ c;
            else c = c * 3 + b;
            if ((a + 37 & 4) == 0) b += k[b + 37 & 255] ^ c;
            else c = c * 5 + b;
            if ((a + 38 & 8) == 0) b += k[b + 38 & 255] ^ c;
            else c = c * 7 + b;
            if ((a + 39 & 16) == 0) b += k[b + 39 & 255] ^ c;
            else c = c * 9 + b;
            if ((a + 40 & 1) == 0) b += k[b + 40 & 255] ^ c;
            else c = c * 11 + b;
            if ((a + 41 & 2) == 0) b += k[b + 41 & 255] ^ c;
            else c = c * 13 + b;
            if ((a + 42 & 4) == 0) b += k[b + 42 & 255] ^ c;
            else c = c * 15 + b;
            if ((a + 43 & 8) == 0) b += k[b + 43 & 255] ^ c;
            else c = c * 17 + b;
            if ((a + 44 & 16) == 0) b += k[b + 44 & 255] ^ c;
            else c = c * 19 + b;
            if ((a + 45 & 1) == 0) b += k[b + 45 & 255] ^ c;
            else c = c * 3 + b;
            if ((a + 46 & 2) == 0) b += k[b + 46 & 255] ^ c;
            else c = c * 5 + b;
            if ((a + 47 & 4) == 0) b += k[b + 47 & 255] ^ c;
            else c = c * 7 + b;
            if ((a + 48 & 8) == 0) b += k[b + 48 & 255] ^ c;
            else c = c * 9 + b;
            if ((a + 49 & 16) == 0) b += k[b + 49 & 255] ^ c;
            else c = c * 11 + b;
            if ((a + 50 & 1) == 0) b += k[b + 50 & 255] ^ c;
            else c = c * 13 + b;
            if ((a + 51 & 2) == 0) b += k[b + 51 & 255] ^ c;
            else c = c * 15 + b;
            if ((a + 52 & 4) == 0) b += k[b + 52 & 255] ^ c;
            else c = c * 17 + b;
            if ((a + 53 & 8) == 0) b += k[b + 53 & 255] ^ c;
            else c = c * 19 + b;
            if ((a + 54 & 16) == 0) b += k[b + 54 & 255] ^ c;
            else c = c * 3 + b;
            if ((a + 55 & 1) == 0) b += k[b + 55 & 255] ^ c;
            else c = c * 5 + b;
            if ((a + 56 & 2) == 0) b += k[b + 56 & 255] ^ c;
            else c = c * 7 + b;
            if ((a + 57 & 4) == 0) b += k[b + 57 & 255] ^ c;
            else c = c * 9 + b;
            if ((a + 58 & 8) == 0) b += k[b + 58 & 255] ^ c;
            else c = c * 11 + b;
            if ((a + 59 & 16) == 0) b += k[b + 59 & 255] ^ c;
            else c = c * 13 + b;
            if ((a + 60 & 1) == 0) b += k[b + 60 & 255] ^ c;
            else c = c * 15 + b;
            if ((a + 61 & 2) == 0) b += k[b + 61 & 255] ^ c;
            else c = c * 17 + b;
            if ((a + 62 & 4) == 0) b += k[b + 62 & 255] ^ c;
            else c = c * 19 + b;
            if ((a + 63 & 8) == 0) b += k[b + 63 & 255] ^ c;
            else c = c * 3 + b;
            if ((a + 64 & 16) == 0) b += k[b + 64 & 255] ^ c;
            else c = c * 5 + b;
            if ((a + 65 & 1) == 0) b += k[b + 65 & 255] ^ c;
            else c = c * 7 + b;
            if ((a + 66 & 2) == 0) b += k[b + 66 & 255] ^ c;
            else c = c * 9 + b;
            if ((a + 67 & 4) == 0) b += k[b + 67 & 255] ^ c;
            else c = c * 11 + b;
            if ((a + 68 & 8) == 0) b += k[b + 68 & 255] ^ c;
            else c = c * 13 + b;
            if ((a + 69 & 16) == 0) b += k[b + 69 & 255] ^ c;
            else c = c * 15 + b;
            if ((a + 70 & 1) == 0) b += k[b + 70 & 255] ^ c;
            else c = c * 17 + b;
            if ((a + 71 & 2) == 0) b += k[b + 71 & 255] ^ c;
            else c = c * 19 + b;
            if ((a + 72 & 4) == 0) b += k[b + 72 & 255] ^ c;
            else c = c * 3 + b;
            if ((a + 73 & 8) == 0) b += k[b + 73 & 255] ^ c;
            else c = c * 5 + b;
            if ((a + 74 & 16) == 0) b += k[b + 74 & 255] ^ c;
            else c = c * 7 + b;
            if ((a + 75 & 1) == 0) b += k[b + 75 & 255] ^ c;
            else c = c * 9 + b;
            if ((a + 76 & 2) == 0) b += k[b + 76 & 255] ^ c;
            else c = c * 11 + b;
            if ((a + 77 & 4) == 0) b += k[b + 77 & 255] ^ c;
            else c = c * 13 + b;
            if ((a + 78 & 8) == 0) b += k[b + 78 & 255] ^ c;
            else c = c * 15 + b;
            if ((a + 79 & 16) == 0) b += k[b + 79 & 255] ^ c;
            else c = c * 17 + b;
            if ((a + 80 & 1) == 0) b += k[b + 80 & 255] ^ c;
            else c = c * 19 + b;
            if ((a + 81 & 2) == 0) b += k[b + 81 & 255] ^ c;
            else c = c * 3 + b;
            if ((a + 82 & 4) == 0) b += k[b + 82 & 255] ^ c;
            else c = c * 5 + b;
            if ((a + 83 & 8) == 0) b += k[b + 83 & 255] ^ c;
            else c = c * 7 + b;
            if ((a + 84 & 16) == 0) b += k[b + 84 & 255] ^ c;
            else c = c * 9 + b;
            if ((a + 85 & 1) == 0) b += k[b + 85 & 255] ^ c;
            else c = c * 11 + b;
            if ((a + 86 & 2) == 0) b += k[b + 86 & 255] ^ c;
            else c = c * 13 + b;
            if ((a + 87 & 4) == 0) b += k[b + 87 & 255] ^ c;
            else c = c * 15 + b;
            if ((a + 88 & 8) == 0) b += k[b + 88 & 255] ^ c;
            else c = c * 17 + b;
            if ((a + 89 & 16) == 0) b += k[b + 89 & 255] ^ c;
            else c = c * 19 + b;
            if ((a + 90 & 1) == 0) b += k[b + 90 & 255] ^ c;
            else c = c * 3 + b;
            if ((a + 91 & 2) == 0) b += k[b + 91 & 255] ^ c;
            else c = c * 5 + b;
            if ((a + 92 & 4) == 0) b += k[b + 92 & 255] ^ c;
            else c = c * 7 + b;
            if ((a + 93 & 8) == 0) b += k[b + 93 & 255] ^ c;
            else c = c * 9 + b;
            if ((a + 94 & 16) == 0) b += k[b + 94 & 255] ^ c;
            else c = c * 11 + b;
            if ((a + 95 & 1) == 0) b += k[b + 95 & 255] ^ c;
            else c = c * 13 + b;
            if ((a + 96 & 2) == 0) b += k[b + 96 & 255] ^ c;
            else c = c * 15 + b;
            if ((a + 97 & 4) == 0) b += k[b + 97 & 255] ^ c;
            else c = c * 17 + b;
            if ((a + 98 & 8) == 0) b += k[b + 98 & 255] ^ c;
            else c = c * 19 + b;
            if ((a + 99 & 16) == 0) b += k[b + 99 & 255] ^ c;
            else c = c * 3 + b;
            if ((a + 100 & 1) == 0) b += k[b + 100 & 255] ^ c;
            else c = c * 5 + b;
            if ((a + 101 & 2) == 0) b += k[b + 101 & 255] ^ c;
            else c = c * 7 + b;
            if ((a + 102 & 4) == 0) b += k[b + 102 & 255] ^ c;
            else c = c * 9 + b;
            if ((a + 103 & 8) == 0) b += k[b + 103 & 255] ^ c;
            else c = c * 11 + b;
            if ((a + 104 & 16) == 0) b += k[b + 104 & 255] ^ c;
            else c = c * 13 + b;
            if ((a + 105 & 1) == 0) b += k[b + 105 & 255] ^ c;
            else c = c * 15 + b;
            if ((a + 106 & 2) == 0) b += k[b + 106 & 255] ^ c;
            else c = c * 17 + b;
            if ((a + 107 & 4) == 0) b += k[b + 107 & 255] ^ c;
            else c = c * 19 + b;
            if ((a + 108 & 8) == 0) b += k[b + 108 & 255] ^ c;
            else c = c * 3 + b;
            if ((a + 109 & 16) == 0) b += k[b + 109 & 255] ^ c;
            else c = c * 5 + b;
            if ((a + 110 & 1) == 0) b += k[b + 110 & 255] ^ c;
            else c = c * 7 + b;
            if ((a + 111 & 2) == 0) b += k[b + 111 & 255] ^ c;
            else c = c * 9 + b;
            if ((a + 112 & 4) == 0) b += k[b + 112 & 255] ^ c;
            else c = c * 11 + b;
            if ((a + 113 & 8) == 0) b += k[b + 113 & 255] ^ c;
            else c = c * 13 + b;
            if ((a + 114 & 16) == 0) b += k[b + 114 & 255] ^ c;
            else c = c * 15 + b;
            if ((a + 115 & 1) == 0) b += k[b + 115 & 255] ^ c;
            else c = c * 17 + b;
            if ((a + 116 & 2) == 0) b += k[b + 116 & 255] ^ c;
            else c = c * 19 + b;
            if ((a + 117 & 4) == 0) b += k[b + 117 & 255] ^ c;
            else c = c * 3 + b;
            if ((a + 118 & 8) == 0) b += k[b + 118 & 255] ^ c;
            else c = c * 5 + b;
            if ((a + 119 & 16) == 0) b += k[b + 119 & 255] ^ c;
            else c = c * 7 + b;
            if ((a + 120 & 1) == 0) b += k[b + 120 & 255] ^ c;
            else c = c * 9 + b;
            if ((a + 121 & 2) == 0) b += k[b + 121 & 255] ^ c;
            else c = c * 11 + b;
            if ((a + 122 & 4) == 0) b += k[b + 122 & 255] ^ c;
            else c = c * 13 + b;
            if ((a + 123 & 8) == 0) b += k[b + 123 & 255] ^ c;
            else c = c * 15 + b;
            if ((a + 124 & 16) == 0) b += k[b + 124 & 255] ^ c;
            else c = c * 17 + b;
            if ((a + 125 & 1) == 0) b += k[b + 125 & 255] ^ c;
            else c = c * 19 + b;
            if ((a + 126 & 2) == 0) b += k[b + 126 & 255] ^ c;
            else c = c * 3 + b;
            if ((a + 127 & 4) == 0) b += k[b + 127 & 255] ^ c;
            else c = c * 5 + b;
            if ((a + 128 & 8) == 0) b += k[b + 128 & 255] ^ c;
            else c = c * 7 + b;
            if ((a + 129 & 16) == 0) b += k[b + 129 & 255] ^ c;
            else c = c * 9 + b;
            if ((a + 130 & 1) == 0) b += k[b + 130 & 255] ^ c;
            else c = c * 11 + b;
            if ((a + 131 & 2) == 0) b += k[b + 131 & 255] ^ c;
            else c = c * 13 + b;
            if ((a + 132 & 4) == 0) b += k[b + 132 & 255] ^ c;
            else c = c * 15 + b;
            if ((a + 133 & 8) == 0) b += k[b + 133 & 255] ^ c;
            else c = c * 17 + b;
            if ((a + 134 & 16) == 0) b += k[b + 134 & 255] ^ c;
            else c = c * 19 + b;
            if ((a + 135 & 1) == 0) b += k[b + 135 & 255] ^ c;
            else c = c * 3 + b;
            if ((a + 136 & 2) == 0) b += k[b + 136 & 255] ^ c;
            else c = c * 5 + b;
            if ((a + 137 & 4) == 0) b += k[b + 137 & 255] ^ c;
            else c = c * 7 + b;
            if ((a + 138 & 8) == 0) b += k[b + 138 & 255] ^ c;
            else c = c * 9 + b;
            if ((a + 139 & 16) == 0) b += k[b + 139 & 255] ^ c;
            else c = c * 11 + b;
            if ((a + 140 & 1) == 0) b += k[b + 140 & 255] ^ c;
            else c = c * 13 + b;
            if ((a + 141 & 2) == 0) b += k[b + 141 & 255] ^ c;
            else c = c * 15 + b;
            if ((a + 142 & 4) == 0) b += k[b + 142 & 255] ^ c;
            else c = c * 17 + b;
            if ((a + 143 & 8) == 0) b += k[b + 143 & 255] ^ c;
            else c = c * 19 + b;
            if ((a + 144 & 16) == 0) b += k[b + 144 & 255] ^ c;
            else c = c * 3 + b;
            if ((a + 145 & 1) == 0) b += k[b + 145 & 255] ^ c;
            else c = c * 5 + b;
            if ((a + 146 & 2) == 0) b += k[b + 146 & 255] ^ c;
            else c = c * 7 + b;
            if ((a + 147 & 4) == 0) b += k[b + 147 & 255] ^ c;
            else c = c * 9 + b;
            if ((a + 148 & 8) == 0) b += k[b + 148 & 255] ^ c;
            else c = c * 11 + b;
            if ((a + 149 & 16) == 0) b += k[b + 149 & 255] ^ c;
            else c = c * 13 + b;
            if ((a + 150 & 1) == 0) b += k[b + 150 & 255] ^ c;
            else c = c * 15 + b;
            if ((a + 151 & 2) == 0) b += k[b + 151 & 255] ^ c;
            else c = c * 17 + b;
            if ((a + 152 & 4) == 0) b += k[b + 152 & 255] ^ c;
            else c = c * 19 + b;
            if ((a + 153 & 8) == 0) b += k[b + 153 & 255] ^ c;
            else c = c * 3 + b;
            if ((a + 154 & 16) == 0) b += k[b + 154 & 255] ^ c;
            else c = c * 5 + b;
            if ((a + 155 & 1) == 0) b += k[b + 155 & 255] ^ c;
            else c = c * 7 + b;
            if ((a + 156 & 2) == 0) b += k[b + 156 & 255] ^ c;
            else c = c * 9 + b;
            if ((a + 157 & 4) == 0) b += k[b + 157 & 255] ^ c;
            else c = c * 11 + b;
            if ((a + 158 & 8) == 0) b += k[b + 158 & 255] ^ c;
            else c = c * 13 + b;
            if ((a + 159 & 16) == 0) b += k[b + 159 & 255] ^ c;
            else c = c * 15 + b;
            if ((a + 160 & 1) == 0) b += k[b + 160 & 255] ^ c;
            else c = c * 17 + b;
            if ((a + 161 & 2) == 0) b += k[b + 161 & 255] ^ c;
            else c = c * 19 + b;
            if ((a + 162 & 4) == 0) b += k[b + 162 & 255] ^ c;
            else c = c * 3 + b;
            if ((a + 163 & 8) == 0) b += k[b + 163 & 255] ^ c;
            else c = c * 5 + b;
            if ((a + 164 & 16) == 0) b += k[b + 164 & 255] ^ c;
            else c = c * 7 + b;
            if ((a + 165 & 1) == 0) b += k[b + 165 & 255] ^ c;
            else c = c * 9 + b;
            if ((a + 166 & 2) == 0) b += k[b + 166 & 255] ^ c;
            else c = c * 11 + b;
            if ((a + 167 & 4) == 0) b += k[b + 167 & 255] ^ c;
            else c = c * 13 + b;
            if ((a + 168 & 8) == 0) b += k[b + 168 & 255] ^ c;
            else c = c * 15 + b;
            if ((a + 169 & 16) == 0) b += k[b + 169 & 255] ^ c;
            else c = c * 17 + b;
            return b + c;
        }

        public long run() {
            long s = 0;
            for (int i = 0; i < 100; i++) s += f(i, i * 3);
            return s;
        }
    }

    static class pressure implements Idiom.Body {
        int[] k = Idiom.ints(2000, 1000);

        public long run() {
            int v0 = 0, v1 = 1, v2 = 2, v3 = 3, v4 = 4, v5 = 5, v6 = 6, v7 = 7, v8 = 8, v9 = 9, v10 = 10, v11 = 11,
                v12 = 12, v13 = 13, v14 = 14, v15 = 15, v16 = 16, v17 = 17, v18 = 18, v19 = 19;
            for (int x : k) {
                v0 += x;
                v1 = (v1 ^ v8) + Integer.rotateLeft(v0, 1);
                v2 = (v2 ^ v9) + Integer.rotateLeft(v1, 2);
                v3 = (v3 ^ v10) + Integer.rotateLeft(v2, 3);
                v4 = (v4 ^ v11) + Integer.rotateLeft(v3, 4);
                v5 = (v5 ^ v12) + Integer.rotateLeft(v4, 5);
                v6 = (v6 ^ v13) + Integer.rotateLeft(v5, 6);
                v7 = (v7 ^ v14) + Integer.rotateLeft(v6, 7);
                v8 = (v8 ^ v15) + Integer.rotateLeft(v7, 8);
                v9 = (v9 ^ v16) + Integer.rotateLeft(v8, 9);
                v10 = (v10 ^ v17) + Integer.rotateLeft(v9, 10);
                v11 = (v11 ^ v18) + Integer.rotateLeft(v10, 11);
                v12 = (v12 ^ v19) + Integer.rotateLeft(v11, 12);
                v13 = (v13 ^ v0) + Integer.rotateLeft(v12, 13);
                v14 = (v14 ^ v1) + Integer.rotateLeft(v13, 14);
                v15 = (v15 ^ v2) + Integer.rotateLeft(v14, 15);
                v16 = (v16 ^ v3) + Integer.rotateLeft(v15, 16);
                v17 = (v17 ^ v4) + Integer.rotateLeft(v16, 17);
                v18 = (v18 ^ v5) + Integer.rotateLeft(v17, 18);
                v19 = (v19 ^ v6) + Integer.rotateLeft(v18, 19);
            }
            return v0 + v1 + v2 + v3 + v4 + v5 + v6 + v7 + v8 + v9 + v10 + v11 + v12 + v13 + v14 + v15 + v16 + v17 + v18
                    + v19;
        }
    }

    static class liveAcrossCalls implements Idiom.Body {
        Calls.V[] a = new Calls.V[4];
        int[] p = Idiom.ints(4000, 99), q = Idiom.ints(4000, 77), r = new int[4000];
        {
            for (int i = 0; i < 4; i++) a[i] = Calls.v(i);
        }

        public long run() {
            int[] p = this.p, q = this.q, r = this.r;
            Calls.V[] a = this.a;
            int s = 0, t = 0;
            double d = 0;
            for (int i = 0; i < p.length; i++) {
                s += a[i & 3].f(p[i]);
                t ^= a[i + 1 & 3].f(q[i]);
                r[i] = s + t;
                d += s * .5;
            }
            return (long) d + r[99];
        }
    }

    static class lexer implements Idiom.Body {
        String t =
                ("{\"id\": 12345, \"name\": \"" + String.join(" ", Idiom.words(3, 3)) + "\", \"tags\": [1, 22, 333]}\n")
                        .repeat(100);
        int p;

        int peek() {
            return p < t.length() ? t.charAt(p) : -1;
        }

        Object value() {
            ws();
            int c = peek();
            if (c == '{') {
                Map<Object, Object> m = new HashMap<>();
                do {
                    p++;
                    Object k = value();
                    ws();
                    p++;
                    m.put(k, value());
                    ws();
                } while (peek() == ',');
                p++;
                return m;
            }
            if (c == '[') {
                List<Object> l = new ArrayList<>();
                do {
                    p++;
                    l.add(value());
                    ws();
                } while (peek() == ',');
                p++;
                return l;
            }
            if (c == '"') {
                int s = ++p;
                while (peek() != '"') p++;
                return t.substring(s, p++);
            }
            int n = 0;
            while (Character.isDigit(peek())) n = n * 10 + t.charAt(p++) - '0';
            return n;
        }

        void ws() {
            while (peek() == ' ' || peek() == '\n') p++;
        }

        public long run() {
            p = 0;
            long s = 0;
            for (int i = 0; i < 100; i++) s += ((Map<?, ?>) value()).size();
            return s;
        }
    }
}
