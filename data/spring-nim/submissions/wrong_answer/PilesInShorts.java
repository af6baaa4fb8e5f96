// Stores the piles in shorts.
import java.io.*;

public class PilesInShorts {
    static StreamTokenizer in = new StreamTokenizer(new BufferedReader(new InputStreamReader(System.in)));

    static int next() throws IOException {
        in.nextToken();
        return (int) in.nval;
    }

    public static void main(String[] args) throws IOException {
        for (int m = next(); m != 0; m = next()) {
            short[] a = new short[m];
            for (int i = 0; i < m; i++) a[i] = (short) next();
            int x = 0, moves = 0;
            for (int i = 0; i < m; i++) x ^= a[i];
            for (int i = 0; i < m; i++)
                if ((a[i] ^ x) < a[i]) moves++;
            System.out.println(moves);
        }
    }
}
