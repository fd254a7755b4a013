// BigInteger's multiply, square, shift and Montgomery kernels at odd and even lengths, with long carries.
// flags: -Xbatch
// compiled: java.math.BigInteger::multiplyToLen java.math.BigInteger::shiftLeft java.math.BigInteger::shiftRight
import java.math.BigInteger;
import java.util.Random;

public class BigIntegerIntrinsics {
    public static void main(String[] args) {
        Random random = new Random(7);
        for (int words : new int[] {1, 2, 3, 4, 7, 8, 19, 20, 21, 33, 79, 81, 130}) {
            BigInteger ones = BigInteger.ONE.shiftLeft(32 * words).subtract(BigInteger.ONE), other = new BigInteger(32 * words - 5, random);
            long hash = 0;
            for (BigInteger a : new BigInteger[] {ones, other.negate()}) {
                for (int bits = 33; bits < 200; bits += 31) {
                    BigInteger b = new BigInteger(bits, random).setBit(bits);
                    hash = hash * 31 + a.multiply(b).hashCode() + b.multiply(a).shiftRight(bits).hashCode() + a.shiftLeft(bits).divide(b).hashCode();
                }
                hash = hash * 31 + a.multiply(a).hashCode() + a.multiply(other).hashCode() + a.pow(3).hashCode();
                if (words < 40) hash = hash * 31 + a.modPow(BigInteger.valueOf(65537), other.setBit(0)).hashCode() + other.modPow(BigInteger.TEN, ones).hashCode();
            }
            System.out.println(words + " " + hash);
        }
        BigInteger x = BigInteger.valueOf(3), prime = BigInteger.ONE.shiftLeft(127).subtract(BigInteger.ONE);
        for (int i = 0; i < 6000; i++) x = x.multiply(x.shiftRight(i % 40)).shiftLeft(i % 33).and(prime).setBit(100).flipBit(i % 64).setBit(0);
        System.out.println(x + " " + x.modPow(prime.subtract(BigInteger.ONE), prime) + " " + x.modPow(x, prime));
    }
}
